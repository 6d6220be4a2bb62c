package plan

import (
	"regexp"
	"strings"
)

var storeType = regexp.MustCompile(`_(bucket|disk|volume|volume_claim|snapshot|database|db|table|dataset|instance|cluster|server|cache|queue|topic|` +
	`subscription|stream|secret|key|vault|repository|registry|file_system|share|storage_account|storage_container|log_group|user_pool|` +
	`virtual_machine|replication_group|namespace|schema|mount)(_v\d+)?$`)

// LikelyHoldsData guesses from a resource type's name whether destroying an object
// loses data. It may order what is shown, and decides nothing.
func LikelyHoldsData(resourceType string) bool {
	return storeType.MatchString(resourceType) && !strings.HasSuffix(resourceType, "_route_table")
}

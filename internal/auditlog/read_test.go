package auditlog

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

func zipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return packed.String()
}

func TestEveryShapeGivesTheSameActor(t *testing.T) {
	record := trail("dynamodb:UpdateTable", raiseCarts)
	file := `{"Records":[` + record + `]}`
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(file)
	for shape, log := range map[string]string{
		"a trail's file":  file,
		"gzip":            zipped(file),
		"joined gzip":     zipped(`{"Records":[]}`) + zipped(file),
		"UTF-16":          wide,
		"a mark and CRLF": "\xef\xbb\xbf" + record + "\r\n" + record + "\r\n",
		"an array":        "[\n  " + record + "\n]",
		"lookup-events":   fmt.Sprintf(`{"Events":[{"EventName":"UpdateTable","CloudTrailEvent":%q}],"NextToken":"x"}`, record),
		"its strings":     fmt.Sprintf(`[%q]`, record),
		"three clouds":    entry(patch, firewallPath, "") + record + rows("write", storageID, "", "Succeeded"),
	} {
		if got := actorsOf(t, table(), log); len(got) != 1 || got[0].Who != "role/oncall" || got[0].Effect != Set {
			t.Errorf("%s: got %+v", shape, got)
		}
	}
}

func TestABadFileIsNamedAndTheRestIsRead(t *testing.T) {
	record := trail("dynamodb:UpdateTable", raiseCarts, at(1), `"responseElements":{"sessionToken":"S3CR3T"}`)
	packed := zipped(strings.Repeat(record, 3))
	for _, c := range []struct {
		content, says string
		actors        int
	}{
		{`{"Records":[` + record + "," + record[:len(record)-5], "is cut off after 1 event", 2},
		{`{"Records":[` + record, "is cut off after 1 event", 2},
		{packed[:len(packed)-4], "is cut off after 3 events", 2},
		{record + "\nS3CR3T", "was read only up to event 1: it is not JSON at byte", 2},
		{record + `{"S3CR3T":1}`, "has 1 event, and 1 record of another kind", 2},
		{"Event time,S3CR3T\n", "is no audit log: it is not JSON", 1},
		{`{"format_version":"1.2","S3CR3T":[]}`, "is no audit log: its JSON holds no event", 1},
		{`{}`, "is no audit log", 1},
		{`{"a":"` + strings.Repeat("x", 2*maxRecord+1<<20) + `"}`, "limit of 8 MiB", 1},
		{" \n", "is empty", 1},
	} {
		dir, o := t.TempDir(), NewObject(table())
		for name, content := range map[string]string{"bad.json": c.content, "good.json": trail("dynamodb:UpdateTable", raiseCarts, at(2))} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		s := NewSearch([]*Object{o})
		err := s.ReadPath(t.Context(), dir)
		problems := strings.Join(s.Problems, "\n")
		if err != nil || len(s.Problems) != 1 || !strings.Contains(problems, "bad.json") || !strings.Contains(problems, c.says) || strings.Contains(problems, "S3CR3T") {
			t.Errorf("want %q, got %q (%v)", c.says, problems, err)
		}
		if got := len(s.Actors(o)); got != c.actors {
			t.Errorf("%s: %d actors, want %d", c.says, got, c.actors)
		}
	}
}

func TestThePeriodCountsReadsToo(t *testing.T) {
	s := NewSearch(nil)
	s.read(t.Context(), "log", strings.NewReader(trail("s3:ListBuckets", "", at(7), `"readOnly":true`)+trail("s3:CreateBucket", "", at(3))+"[]"))
	if got := s.Periods(); len(got) != 1 || got[0].Events != 2 || got[0].From.Minute() != 3 || got[0].To.Minute() != 7 || s.Problems != nil {
		t.Errorf("got %+v, %q", got, s.Problems)
	}
}

func TestQueries(t *testing.T) {
	since := time.Date(2031, 3, 1, 9, 0, 0, 0, time.UTC)
	const lookup = "aws cloudtrail lookup-events --lookup-attributes 'AttributeKey=ResourceName,AttributeValue="
	for _, c := range []struct {
		subject Subject
		days    int
		want    string
	}{
		{drifted("aws_security_group", groupIs, "", ""), 1, lookup + groupID + "' --region eu-west-1 --start-time '2031-03-01T09:00:00Z' --output json"},
		{drifted("aws_iam_role", `"id":"app","arn":"arn:aws:iam::111122223333:role/app"`, "", ""), 1, lookup + "app' --region us-east-1 --start-time '2031-03-01T09:00:00Z' --output json"},
		{drifted("aws_db_instance", `"id":"db-ABC","identifier":"orders","arn":"arn:aws:rds:eu-west-1:111122223333:db:orders"`, "", ""), 1,
			lookup + "orders' --region eu-west-1 --start-time '2031-03-01T09:00:00Z' --output json"},
		{firewall(), 1, `gcloud logging read 'logName:"cloudaudit.googleapis.com" AND NOT logName:"data_access" AND protoPayload.resourceName:"firewalls/ssh" AND timestamp>="2031-03-01T09:00:00Z"' --project=shop --limit=500 --format=json`},
		{storage(), 1, "az monitor activity-log list --resource-id " + storageID + " --subscription=0000-1111 --start-time '2031-03-01T09:00:00Z' --offset 89d --max-events 500 --output json"},
		{storage(), 100, "az monitor activity-log list --resource-id " + storageID + " --subscription=0000-1111 --offset 89d --max-events 500 --output json"},
		{drifted("google_compute_firewall", `"id":"projects/shop/global/firewalls/a\" OR \"b"`, "", ""), 1, ""},
	} {
		c.subject.Stack.Since = since
		if got := NewObject(c.subject).Query(since.AddDate(0, 0, c.days)).String(); got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}

func TestOtherProvidersHaveNoObject(t *testing.T) {
	for _, resourceType := range []string{"random_id", "kubernetes_secret", "azuread_group"} {
		if NewObject(drifted(resourceType, tableIs, "", "")) != nil {
			t.Errorf("%s is taken for a cloud's", resourceType)
		}
	}
}

package auditlog

import (
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"
)

const (
	// canary stands in seeds where a token would.
	canary = "S3CR3T"
	// bystander is a name that no seed holds.
	bystander = "q7zk2vw9xj"
)

// A reading is all that a search gives out about one log.
type reading struct {
	Actors   [][]Actor
	Periods  []Period
	Problems []string
}

func readFor(t *testing.T, subjects []Subject, log io.Reader) reading {
	var objects []*Object
	for _, subject := range subjects {
		objects = append(objects, NewObject(subject))
	}
	s := NewSearch(objects)
	s.read(t.Context(), "log", log)
	r := reading{Periods: s.Periods(), Problems: s.Problems}
	for _, o := range objects {
		r.Actors = append(r.Actors, s.Actors(o))
	}
	return r
}

func FuzzRead(f *testing.F) {
	const token = `"responseElements":{"sessionToken":"` + canary + `"}`
	raise := trail("dynamodb:UpdateTable", raiseCarts, token)
	for _, log := range []string{
		`{"Records":[` + raise + "," + trail("dynamodb:DeleteTable", `"tableName":"carts"`, at(3), agent(engineAgent+" "+Tag("theirs"))) + `]}`,
		fmt.Sprintf(`{"Events":[{"CloudTrailEvent":%q}],"NextToken":"x"}`, raise),
		trail("dynamodb:TagResource", `"tableName":"carts","tags":[{"key":"Owner","value":"ops"}],"policy":"{\"Action\":\"*\"}"`),
		trail("ec2:AuthorizeSecurityGroupIngress", rule(22, "0.0.0.0/0")),
		"[" + entry(patch, firewallPath, openToAll, `"operation":{"id":"op-1","first":true}`) + "]",
		entry("compute:v1.compute.firewalls.delete", firewallPath, `"status":{"code":0}`, `"operation":{"id":"op-1","last":true}`),
		rows("write", storageID, oldTLS, "Started", "Succeeded"),
		rows("delete", networkID, "", "Succeeded"),
		zipped(raise),
		"\xef\xbb\xbf" + raise + "\r\n" + canary,
	} {
		f.Add(log)
	}
	subjects := []Subject{
		table(), firewall(), storage(),
		drifted("aws_dynamodb_table", tableIs, "", ""),
		drifted("aws_dynamodb_table", tableIs, `"tags":{"Owner":"ops"}`, `"tags":{}`),
		drifted("aws_security_group", groupIs, `"ingress":[`+web+`,`+ssh+`]`, `"ingress":[`+web+`]`),
		drifted("google_compute_firewall", `"id":"`+firewallPath+`"`, "", ""),
		drifted("azurerm_subnet", `"id":"`+networkID+`/subnets/a"`, "", ""),
		drifted("aws_dynamodb_table", strings.ReplaceAll(tableIs, "carts", bystander), `"read_capacity":50`, `"read_capacity":5`),
		drifted("google_compute_firewall", `"id":"projects/shop/global/firewalls/`+bystander+`"`, "", ""),
	}
	for _, subject := range subjects {
		subject.Stack.Lineage = "ours"
	}

	f.Fuzz(func(t *testing.T, log string) {
		got := readFor(t, subjects, strings.NewReader(log))
		if inPieces := readFor(t, subjects, iotest.OneByteReader(strings.NewReader(log))); !reflect.DeepEqual(got, inPieces) {
			t.Errorf("read whole:\n%+v\nread byte by byte:\n%+v", got, inPieces)
		}
		if problems := strings.Join(got.Problems, "\n"); strings.Contains(problems, canary) {
			t.Errorf("a problem quotes the log: %s", problems)
		}
		// Only a list can be empty for a good reason.
		mayHoldAList := strings.ContainsAny(log, "[\x1f")
		if len(got.Periods)+len(got.Problems) == 0 && !mayHoldAList {
			t.Error("no event was read, and nothing says so")
		}
		for i, subject := range subjects {
			checkActors(t, subject, got.Actors[i], got.Periods)
		}
	})
}

func checkActors(t *testing.T, subject Subject, actors []Actor, periods []Period) {
	if len(actors) > MaxActors || !slices.IsSortedFunc(actors, func(a, b Actor) int { return b.When.Compare(a.When) }) {
		t.Errorf("want at most %d actors, newest first: %+v", MaxActors, actors)
	}
	for _, a := range actors {
		isCovered := slices.ContainsFunc(periods, func(p Period) bool { return !a.When.Before(p.From) && !a.When.After(p.To) })
		for fault, found := range map[string]bool{
			"wrote to an object that the log does not name": strings.Contains(subject.Values.String(), bystander),
			"acted outside the period that was read":        !isCovered,
			"deleted an object that is there":               a.Effect == Deleted && !subject.Gone,
			"set no attribute":                              a.Effect == Set && len(a.Paths) == 0,
			"has no kind of client":                         a.Client == "",
			"has a text that is not UTF-8":                  !utf8.ValidString(a.Who + " " + a.Session + " " + a.Operation),
		} {
			if found {
				t.Errorf("%s: %+v %s", subject.Type, a, fault)
			}
		}
	}
}

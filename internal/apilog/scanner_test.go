package apilog

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/go-json-experiment/json"

	"github.com/planblame/planblame/internal/plan"
)

// ask builds a question on a dotted path, from the names and values of the object's fields.
func ask(address plan.Address, path string, fields ...string) Question {
	instance, _ := address.Parse()
	q := Question{Address: address, Type: instance.Type}
	for name := range strings.SplitSeq(path, ".") {
		q.Path = append(q.Path, plan.Attr(name))
	}
	object := map[string]plan.Value{}
	for i := 0; i < len(fields); i += 2 {
		object[fields[i]] = plan.String(fields[i+1])
	}
	q.Object = plan.Object(object)
	return q
}

const (
	caches = "/v1/projects/p/locations/eu/instances"
	cacheA = `"name":"projects/p/locations/eu/instances/a"`
	cacheB = `"name":"projects/p/locations/eu/instances/b"`
	canary = "S3CR3T-canary"
)

var tierOfA = ask("google_redis_instance.a", "tier", "id", "projects/p/locations/eu/instances/a", "name", "a")

func request(line, body string) string {
	return "---[ REQUEST ]---\n" + line + " HTTP/1.1\nAuthorization: Bearer " + canary + "\n\n" + body + "\n--------------------"
}

func response(status int, body string) string {
	return fmt.Sprintf("---[ RESPONSE ]---\nHTTP/2.0 %d\nSet-Cookie: %s\n\n%s\n--------------------", status, canary, body)
}

// layouts write one message of a plugin, at a second, as the engines do.
var layouts = map[string]func(second int, message string) string{
	"a prefix on each line": func(second int, message string) string {
		prefix := fmt.Sprintf("2025-03-01T11:43:%02d.000+0100 [DEBUG] provider.terraform-provider-x_v1: ", second)
		return prefix + strings.ReplaceAll(message, "\n", "\n"+prefix) + "\n"
	},
	"0.12 in CI, with CRLF": func(second int, message string) string {
		prefix := fmt.Sprintf("[2025-03-01T10:43:00.000Z] 2025/03/01 11:43:%02d [DEBUG] plugin.terraform-provider-x_v1: ", second)
		return prefix + strings.ReplaceAll(message, "\n", "\r\n"+prefix) + "\r\n"
	},
	"one message": func(second int, message string) string {
		return fmt.Sprintf("2025-03-01T11:43:%02d.000Z [INFO]  provider.terraform-provider-x_v1: 2025/03/01 11:43:00 [DEBUG] %s: timestamp=now\n", second, message)
	},
	"JSON": func(second int, message string) string {
		text, _ := json.Marshal("[DEBUG] " + message)
		return fmt.Sprintf(`{"@level":"info","@message":%s,"@module":"provider.x","@timestamp":"2025-03-01T11:43:%02d.000000+01:00"}`+"\n", text, second)
	},
}

func logOf(layout string, messages ...string) io.Reader {
	var b strings.Builder
	for i, message := range messages {
		b.WriteString(layouts[layout](i%60, message))
	}
	return strings.NewReader(b.String())
}

const vault = "/subscriptions/s/resourceGroups/RG/providers/Microsoft.KeyVault/vaults/keys"

func azure(method, path, sent, received string) []string {
	return []string{
		"AzureRM Request: \n" + method + " " + path + "?api-version=1&sig=" + canary + " HTTP/1.1\nHost: management.azure.com\n\n" + sent,
		"AzureRM Response for https://management.azure.com" + path + "?api-version=1: \nHTTP/2.0 200 OK\nPragma: no-cache\n\n" + received,
	}
}

func TestDumps(t *testing.T) {
	create := request("POST "+caches+"?instanceId=a&key="+canary, `{"tier":"BASIC","authString":"`+canary+`"}`)
	readA, readB := request("GET "+caches+"/a", ""), request("GET "+caches+"/b", "")
	started := response(200, `{"name":"projects/p/locations/eu/operations/1"}`)
	put := azure("PUT", vault, `{"properties":{"sku":{"name":"premium"}}}`, `{}`)
	get := azure("GET", strings.ToLower(vault), "", `{"id":"`+vault+`","properties":{"sku":{"name":"Premium"}}}`)
	other := azure("GET", strings.Replace(vault, "RG", "other", 1), "", `{"name":"keys","properties":{"sku":{"name":"standard"}}}`)
	for name, c := range map[string]struct {
		question Question
		messages []string
		want     string
	}{
		"answers out of order": {
			tierOfA,
			[]string{create, started, readA, readB, response(200, `{`+cacheB+`,"tier":"HA"}`), response(200, `{`+cacheA+`}`)},
			`sent "BASIC" at 11:43; the next read did not return it`,
		},
		"a finished operation is no read": {
			tierOfA,
			[]string{create, started, request("GET /v1/projects/p/locations/eu/operations/1", ""), response(200, `{"name":"projects/p/locations/eu/operations/1","response":{`+cacheA+`,"tier":"BASIC"}}`)},
			`sent "BASIC" at 11:43; no read follows in the logs`,
		},
		"a refused write": {
			tierOfA,
			[]string{create, response(400, `{"error":{}}`), readA, response(200, `{`+cacheA+`}`)},
			"the read at 11:43 did not return it",
		},
		"a list": {
			tierOfA,
			[]string{request("GET "+caches, ""), response(200, `{"instances":[{`+cacheB+`,"tier":"HA"},{`+cacheA+`,"tier":"BASIC"}]}`)},
			`the read at 11:43 returned "BASIC"`,
		},
		"chunks": {
			tierOfA,
			[]string{readA, "Details:\nHTTP/1.1 200 OK\nTransfer-Encoding: chunked\n\n3a\n{" + cacheA + ",\"tier\":\"BA\n5\nSIC\"}\n0\n\n--------------------"},
			`the read at 11:43 returned "BASIC"`,
		},
		"a body that is cut off": {tierOfA, []string{readA, response(200, `{`+cacheA+`,"ti`)}, ""},
		"a namesake elsewhere": {
			tierOfA,
			[]string{request("GET /v1/projects/p/locations/us/instances/a", ""), response(200, `{"name":"projects/p/locations/us/instances/a","tier":"HA"}`)},
			"",
		},
		"a namesake of another type": {
			tierOfA,
			[]string{request("GET /v1/projects/p/locations/eu/backups/a", ""), response(200, `{"name":"a","tier":"HA"}`)},
			"",
		},
		"Azure": {
			ask("azurerm_key_vault.keys", "sku_name", "id", vault, "name", "keys"),
			[]string{put[0], put[1], other[0], get[0], get[1], other[1]},
			`sent "premium" at 11:43; the next read returned "Premium"`,
		},
	} {
		for layout := range layouts {
			t.Run(name+"/"+layout, func(t *testing.T) {
				f := answer(t, c.question, logOf(layout, c.messages...))
				if got := f.Sentence(plan.Value.String); got != c.want {
					t.Errorf("got %q, want %q", got, c.want)
				}
				if kept := fmt.Sprintf("%+v", f.Events); strings.Contains(kept, canary) {
					t.Errorf("kept a secret: %s", kept)
				}
			})
		}
	}
}

func TestPluginSDKFields(t *testing.T) {
	const prefix = "2025-03-01T11:43:00.000Z [DEBUG] provider.terraform-provider-x: "
	log := prefix + `Sending HTTP Request: tf_http_req_body="{\"notify_no_data\":true,\"note\":\"tf_http_req_method=GET\"}" tf_http_req_method=POST tf_http_req_uri=/api/monitor tf_http_trans_id=1 tf_req_id=7
` + prefix + `Sending HTTP Request: tf_req_id=7 tf_http_trans_id=2 tf_http_req_method=POST tf_http_req_uri=/api/monitor tf_http_req_body="{"notify_no_data": "never"}"
` + prefix + `Received HTTP Response: tf_http_trans_id=2 tf_http_res_status_code=200 tf_http_res_body={"id":43}
` + prefix + `Received HTTP Response: tf_http_trans_id=1 tf_http_res_status_code=200 tf_http_res_body={"id":42}
` + prefix + `Sending HTTP Request: tf_http_req_method=GET tf_http_req_uri=/api/monitor/42 tf_http_trans_id=3 tf_http_req_body=""
` + prefix + `Received HTTP Response: tf_http_trans_id=3
  tf_http_res_body=
  | {"data": {"id": 42,
  |   "attributes": {"NotifyNoData": false}}}
   tf_http_res_status_code=200
`
	for id, want := range map[string]string{
		"42": "sent true at 11:43; the next read returned false",
		"43": `sent "never" at 11:43; no read follows in the logs`,
	} {
		f := answer(t, ask("x_monitor.m", "notify_no_data", "id", id), strings.NewReader(log))
		if got := f.Sentence(plan.Value.String); got != want {
			t.Errorf("monitor %s: got %q", id, got)
		}
	}
}

func TestSensitiveArgumentStaysSensitive(t *testing.T) {
	q := tierOfA
	q.After = plan.Withheld()
	f := answer(t, q, logOf("one message", request("PATCH "+caches+"/a", `{"tier":"`+canary+`"}`)))
	if got := f.Sentence(plan.Value.String) + f.Excerpt(plan.Value.String); f.Sent == nil || strings.Contains(got, canary) {
		t.Errorf("got %q", got)
	}
}

func TestLongPollingKeepsTheWrite(t *testing.T) {
	messages := []string{request("PATCH "+caches+"/a", `{"tier":"HA"}`), response(200, `{}`)}
	log := []io.Reader{logOf("JSON", messages...)}
	for range 10 * maxEvents {
		log = append(log, strings.NewReader(layouts["JSON"](len(log)/6+2, request("GET "+caches+"/a", ""))+layouts["JSON"](len(log)/6+2, response(200, `{`+cacheA+`}`))))
	}
	f := answer(t, tierOfA, log...)
	if got, want := f.Sentence(plan.Value.String), `sent "HA" at 11:43; the next 320 reads did not return it`; got != want || len(f.Events) > maxEvents {
		t.Errorf("got %q from %d events", got, len(f.Events))
	}
}

func TestOverlongLineIsSkipped(t *testing.T) {
	scanner := NewScanner([]Question{tierOfA})
	log := io.MultiReader(strings.NewReader(strings.Repeat("x", 2*MaxMessageBytes)+"\n"), logOf("JSON", request("GET "+caches+"/a", ""), response(200, `{`+cacheA+`}`)))
	if err := scanner.Scan(log); err != nil {
		t.Fatal(err)
	}
	if outcome := scanner.Findings()[0].Outcome; scanner.Skipped != 1 || scanner.Exchanges != 1 || outcome != NotReturned {
		t.Errorf("got %s, %d skipped, %d exchanges", outcome, scanner.Skipped, scanner.Exchanges)
	}
}

func FuzzScan(f *testing.F) {
	for layout := range layouts {
		log, _ := io.ReadAll(logOf(layout, request("POST "+caches+"?instanceId=a", `{"tier":[1]}`), response(200, `{`+cacheA+`}`)))
		f.Add(string(log))
	}
	const prefix = "2025-03-01T11:43:00.000Z [DEBUG] "
	f.Add(prefix + "provider.x: HTTP Request Sent: http.method=POST rpc.method=GetA http.request.body=\"Name=a&B.member.1.Key=c\"\n" +
		prefix + "provider.x: HTTP Response Received: rpc.method=GetA http.status_code=200\n  http.response.body=\n  | <R><Name>a</Name><Tier><member>1</member></Tier></R>\n")
	f.Add(prefix + `Provider "x" produced an invalid plan for google_redis_instance.a, but we are tolerating` + "\n  - .tier[0]: planned")
	f.Add(cutOffWrites)
	f.Fuzz(func(t *testing.T, log string) {
		finding := answer(t, tierOfA, strings.NewReader(log))
		text := told(finding)
		if strings.ContainsFunc(strings.ReplaceAll(text, "\n", ""), unicode.IsControl) {
			t.Errorf("control character in %q", text)
		}
		if len(finding.Events) > maxEvents || !slices.IsSortedFunc(finding.Events, byTime) {
			t.Errorf("the events are too many or out of order: %v", finding.Events)
		}
		for _, e := range finding.Events {
			if strings.Contains(e.Path, "?") {
				t.Errorf("the path %q has a query", e.Path)
			}
		}
		if again := told(answer(t, tierOfA, strings.NewReader(log))); again != text {
			t.Errorf("the same log tells %q, and then %q", text, again)
		}
	})
}

func told(f Finding) string { return f.Sentence(plan.Value.String) + f.Excerpt(plan.Value.String) }

// cutOffWrites is a log that ends while two plugins print a request.
const cutOffWrites = "2025-03-01T11:43:00.000Z [DEBUG] provider.x: PATCH " + caches + "/a HTTP/1.1\n\n{\"tier\":\"X\"}\n" +
	"2025-03-01T11:43:00.000Z [DEBUG] provider.y: PATCH " + caches + "/a HTTP/1.1\n\n{\"tier\":\"Y\"}\n"

func TestALogThatIsCutOffHasOneAnswer(t *testing.T) {
	for range 100 {
		if sent := answer(t, tierOfA, strings.NewReader(cutOffWrites)).Sent; sent == nil || sent.Value.Text() != "Y" {
			t.Fatalf("the last write is %+v, want that of Y", sent)
		}
	}
}

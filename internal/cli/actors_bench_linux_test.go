package cli_test

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const driftedTables = 1000

// BenchmarkAuditLog needs jq and 1 GB of disk. Run it with -benchtime 1x.
func BenchmarkAuditLog(b *testing.B) {
	binary, dir := build(b), b.TempDir()
	logs := filepath.Join(dir, "logs")
	explain := []string{binary, "explain", writeDriftedTables(b, dir), "--audit-log", logs, "--format", "json"}
	readAll := append([]string{"jq", "empty"}, writeTrail(b, logs, 1e9)...)
	for b.Loop() {
		usages := measure(b, fewRounds, readAll, explain)
		out, err := exec.CommandContext(b.Context(), explain[0], explain[1:]...).Output()
		if found := strings.Count(string(out), `"who": "role/oncall"`); found != driftedTables {
			b.Fatalf("%d of the objects have their actor: %v", found, err)
		}
		b.ReportMetric(usages[1].cpuSeconds/usages[0].cpuSeconds, "cpu/jq")
		b.ReportMetric(usages[1].mebibytes, "MiB")
	}
}

func writeDriftedTables(b *testing.B, dir string) string {
	b.Helper()
	changes := func(before, after int) string {
		var list []string
		for i := range driftedTables {
			identity := fmt.Sprintf(`"id":"table-%d","name":"table-%[1]d","arn":"arn:aws:dynamodb:eu-west-1:111122223333:table/table-%[1]d"`, i)
			list = append(list, fmt.Sprintf(`{"address":"aws_dynamodb_table.all[%d]","mode":"managed","type":"aws_dynamodb_table","name":"all","index":%[1]d,`+
				`"change":{"actions":["update"],"before":{%[2]s,"read_capacity":%[3]d},"after":{%[2]s,"read_capacity":%[4]d}}}`, i, identity, before, after))
		}
		return "[" + strings.Join(list, ",") + "]"
	}
	return write(b, filepath.Join(dir, "plan.json"),
		`{"format_version":"1.2","terraform_version":"1.15.5","planned_values":{},"resource_drift":`+changes(5, 50)+`,"resource_changes":`+changes(50, 5)+`}`)
}

// writeTrail writes files of 10,000 events. One event in five is a write, and
// one write in five names a drifted object.
func writeTrail(b *testing.B, dir string, bytes int) (files []string) {
	b.Helper()
	for n := 0; bytes > 0; {
		name := write(b, filepath.Join(dir, fmt.Sprint(len(files), ".json")), "")
		file, err := os.Create(name)
		if err != nil {
			b.Fatal(err)
		}
		w, separator := bufio.NewWriter(file), `{"Records":[`
		for range 10_000 {
			size, _ := w.WriteString(separator + trailEvent(n))
			n, bytes, separator = n+1, bytes-size, ","
		}
		if _, _ = w.WriteString("]}\n"); w.Flush() != nil || file.Close() != nil {
			b.Fatal("cannot write", name)
		}
		files = append(files, name)
	}
	return files
}

func trailEvent(n int) string {
	const writeEvery, namedEvery = 5, 25
	role, operation, table, capacity := "deploy", "UpdateTable", n/namedEvery%driftedTables, 7
	switch {
	case n%writeEvery != 0:
		operation = "DescribeTable"
	case n%namedEvery != 0:
		table += driftedTables
	case n < namedEvery*driftedTables:
		role, capacity = "oncall", 50
	}
	request, response := fmt.Sprintf(`{"tableName":"table-%d"}`, table), "null"
	if operation == "UpdateTable" {
		request = fmt.Sprintf(`{"tableName":"table-%d","provisionedThroughput":{"readCapacityUnits":%d,"writeCapacityUnits":5}}`, table, capacity)
		response = fmt.Sprintf(`{"tableDescription":{"tableName":"table-%d","tableArn":"arn:aws:dynamodb:eu-west-1:111122223333:table/table-%[1]d","tableStatus":"UPDATING",`+
			`"keySchema":[{"attributeName":"id","keyType":"HASH"}],"attributeDefinitions":[{"attributeName":"id","attributeType":"S"}],"itemCount":%d}}`, table, n)
	}
	return fmt.Sprintf(`{"eventVersion":"1.09","userIdentity":{"type":"AssumedRole","principalId":"AROAEXAMPLEEXAMPLE123:job","arn":"arn:aws:sts::111122223333:assumed-role/%[1]s/job",`+
		`"accountId":"111122223333","accessKeyId":"EXAMPLEEXAMPLEEXAMPLE","sessionContext":{"sessionIssuer":{"type":"Role","principalId":"AROAEXAMPLEEXAMPLE123",`+
		`"arn":"arn:aws:iam::111122223333:role/%[1]s","accountId":"111122223333","userName":%[1]q},"attributes":{"creationDate":"2031-03-01T00:00:00Z","mfaAuthenticated":"false"}}},`+
		`"eventTime":%[2]q,"eventSource":"dynamodb.amazonaws.com","eventName":%[3]q,"awsRegion":"eu-west-1","sourceIPAddress":"198.51.100.7",`+
		`"userAgent":"aws-cli/2.36.47 md/awscrt#0.28.1 ua/2.1 os/linux#6.8.0 md/arch#x86_64 lang/python#3.12.11 cfg/retry-mode#standard md/command#dynamodb",`+
		`"requestParameters":%[4]s,"responseElements":%[5]s,"requestID":"%032[6]x","eventID":"%032[6]x","readOnly":%[7]t,"eventType":"AwsApiCall","managementEvent":true,`+
		`"recipientAccountId":"111122223333","eventCategory":"Management","tlsDetails":{"tlsVersion":"TLSv1.3","cipherSuite":"TLS_AES_128_GCM_SHA256",`+
		`"clientProvidedHostHeader":"dynamodb.eu-west-1.amazonaws.com"}}`,
		role, time.Date(2031, 3, 1, 0, 0, n, 0, time.UTC).Format(time.RFC3339), operation, request, response, n, operation != "UpdateTable")
}

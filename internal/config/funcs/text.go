package funcs

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"hash"
	"strings"
	"time"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// hashes holds the hash functions by name; each has a twin that reads a file.
var hashes = map[string]func([]byte) string{
	"md5":          digest(md5.New, hex.EncodeToString),
	"sha1":         digest(sha1.New, hex.EncodeToString),
	"sha256":       digest(sha256.New, hex.EncodeToString),
	"sha512":       digest(sha512.New, hex.EncodeToString),
	"base64sha256": digest(sha256.New, base64.StdEncoding.EncodeToString),
	"base64sha512": digest(sha512.New, base64.StdEncoding.EncodeToString),
}

func digest(algorithm func() hash.Hash, encode func([]byte) string) func([]byte) string {
	return func(data []byte) string {
		sum := algorithm()
		sum.Write(data)
		return encode(sum.Sum(nil))
	}
}

func addTextFunctions(table Table) {
	for name, test := range map[string]func(string, string) bool{"startswith": strings.HasPrefix, "endswith": strings.HasSuffix, "strcontains": strings.Contains} {
		table[name] = define(cty.Bool, func(arguments []cty.Value) (cty.Value, error) {
			return cty.BoolVal(test(arguments[0].AsString(), arguments[1].AsString())), nil
		}, cty.String, cty.String)
	}
	table["replace"] = define(cty.String, func(arguments []cty.Value) (cty.Value, error) {
		if old := arguments[1].AsString(); len(old) > 1 && old[0] == '/' && old[len(old)-1] == '/' {
			return stdlib.RegexReplace(arguments[0], cty.StringVal(old[1:len(old)-1]), arguments[2])
		}
		return stdlib.Replace(arguments[0], arguments[1], arguments[2])
	}, cty.String, cty.String, cty.String)
	table["timecmp"] = define(cty.Number, func(arguments []cty.Value) (cty.Value, error) {
		first, errFirst := time.Parse(time.RFC3339, arguments[0].AsString())
		second, errSecond := time.Parse(time.RFC3339, arguments[1].AsString())
		return cty.NumberIntVal(int64(first.Compare(second))), errors.Join(errFirst, errSecond)
	}, cty.String, cty.String)
}

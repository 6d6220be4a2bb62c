package funcs

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"io"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"
)

// maxUnzipped bounds what base64gunzip unpacks.
const maxUnzipped = 64 << 20

var errNotText = errors.New("the result is not text")

func addEncodingFunctions(table Table) {
	for name, transform := range map[string]func(string) (string, error){
		"base64decode": base64Decode, "base64gzip": base64Gzip, "base64gunzip": base64Gunzip, "urldecode": url.QueryUnescape,
	} {
		table[name] = define(cty.String, func(arguments []cty.Value) (cty.Value, error) {
			text, err := transform(arguments[0].AsString())
			return cty.StringVal(text), err
		}, cty.String)
	}
	for name, transform := range map[string]func(string, encoding.Encoding) (string, error){
		"textencodebase64": textEncode, "textdecodebase64": textDecode,
	} {
		table[name] = define(cty.String, func(arguments []cty.Value) (cty.Value, error) {
			charset, err := ianaindex.IANA.Encoding(arguments[1].AsString())
			if err != nil || charset == nil {
				return cty.NilVal, errors.New("no such encoding")
			}
			text, err := transform(arguments[0].AsString(), charset)
			return cty.StringVal(text), err
		}, cty.String, cty.String)
	}
}

// base64Decode is not that of go-cty-funcs, which logs a value that is not text.
func base64Decode(text string) (string, error) {
	data, err := base64.StdEncoding.DecodeString(text)
	if err == nil && !utf8.Valid(data) {
		return "", errNotText
	}
	return string(data), err
}

func base64Gzip(text string) (string, error) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write([]byte(text))
	err = errors.Join(err, w.Flush(), w.Close()) // The engines flush, which changes the bytes.
	return base64.StdEncoding.EncodeToString(packed.Bytes()), err
}

func base64Gunzip(text string) (string, error) {
	r, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(text)))
	if err != nil {
		return "", err
	}
	data, err := io.ReadAll(io.LimitReader(r, maxUnzipped+1))
	if len(data) > maxUnzipped {
		return "", errors.New("the result is too large")
	}
	return string(data), err
}

func textEncode(text string, charset encoding.Encoding) (string, error) {
	data, err := charset.NewEncoder().Bytes([]byte(text))
	return base64.StdEncoding.EncodeToString(data), err
}

func textDecode(text string, charset encoding.Encoding) (string, error) {
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return "", err
	}
	decoded, err := charset.NewDecoder().String(string(data))
	if strings.ContainsRune(decoded, utf8.RuneError) {
		return "", errNotText
	}
	return decoded, err
}

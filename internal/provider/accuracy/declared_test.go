//go:build accuracy && linux

package accuracy

import (
	"bufio"
	"debug/dwarf"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"os/exec"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/provider/sandbox"
)

// declaration is what a provider's source says of one top-level argument.
type declaration struct {
	forceNew, defaultFunc bool
	defaultValue          plan.Value
}

// image reads the SDK's schema.Schema structs from a provider that this test
// started, as a debugger would: they are the source's declarations, compiled.
type image struct {
	memory  *os.File
	offsets map[string]uint64 // "Schema.ForceNew"
	swiss   bool              // the maps of Go 1.24 and later
}

// declarations returns the arguments of each SDK resource type, of which there are at most types.
func declarations(t *testing.T, binaryPath string, types int) map[string]map[string]declaration {
	pid := startProvider(t, binaryPath)
	m := &image{}
	m.readLayout(t, binaryPath)
	var err error
	if m.memory, err = os.Open(fmt.Sprintf("/proc/%d/mem", pid)); err != nil {
		t.Fatal(err)
	}
	defer m.memory.Close()
	all := map[string]map[string]declaration{}
	for name, resource := range m.findResources(t, pid, types) {
		all[name] = map[string]declaration{}
		for argument, schema := range m.entries(m.word(resource + m.offsets["Resource.Schema"])) {
			all[name][argument] = declaration{
				forceNew:     m.bytes(schema+m.offsets["Schema.ForceNew"], 1)[0] != 0,
				defaultFunc:  m.word(schema+m.offsets["Schema.DefaultFunc"]) != 0,
				defaultValue: m.scalar(schema + m.offsets["Schema.Default"]),
			}
		}
	}
	return all
}

func startProvider(t *testing.T, binaryPath string) (pid int) {
	box, err := sandbox.New()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = box.Close() })
	cmd := exec.CommandContext(t.Context(), binaryPath)
	cmd.Env = append(box.Env(), "TF_PLUGIN_MAGIC_COOKIE=d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2")
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	if _, err := bufio.NewReader(stdout).ReadString('\n'); err != nil {
		t.Fatal("no handshake:", err)
	}
	return cmd.Process.Pid
}

func (m *image) readLayout(t *testing.T, binaryPath string) {
	file, err := elf.Open(binaryPath)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	data, err := file.DWARF()
	if err != nil {
		t.Fatal("the provider needs its debug information:", err)
	}
	m.offsets = map[string]uint64{}
	for reader := data.Reader(); ; {
		entry, err := reader.Next()
		if err != nil || entry == nil {
			return
		}
		name, _ := entry.Val(dwarf.AttrName).(string)
		m.swiss = m.swiss || name == "internal/runtime/maps.table"
		short, inSDK := strings.CutPrefix(name, "github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema.")
		if !inSDK || entry.Tag != dwarf.TagStructType {
			continue
		}
		layout, err := data.Type(entry.Offset)
		if err != nil {
			t.Fatal(err)
		}
		for _, field := range layout.(*dwarf.StructType).Field {
			m.offsets[short+"."+field.Name] = uint64(field.ByteOffset)
		}
	}
}

// findResources searches the heap for a map of about that many resource types.
func (m *image) findResources(t *testing.T, pid, types int) map[string]uint64 {
	regions, err := os.ReadFile(fmt.Sprintf("/proc/%d/maps", pid))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(regions)) {
		var start, end uint64
		var mode string
		if _, err := fmt.Sscanf(line, "%x-%x %s", &start, &end, &mode); err != nil || mode != "rw-p" {
			continue
		}
		region := m.bytes(start, end-start)
		for at := 0; at < len(region); at += 8 {
			size := int(binary.LittleEndian.Uint64(region[at:]))
			if size > types || size < types*9/10 {
				continue
			}
			found := m.entries(start + uint64(at))
			if network := found["google_compute_network"]; len(found) == size && m.word(network+m.offsets["Resource.Schema"]) != 0 {
				return found
			}
		}
	}
	t.Fatal("the provider's resource map was not found")
	return nil
}

// bytes reads zeros where nothing is mapped.
func (m *image) bytes(address, size uint64) []byte {
	buffer := make([]byte, size)
	_, _ = m.memory.ReadAt(buffer, int64(address))
	return buffer
}

func (m *image) word(address uint64) uint64 { return binary.LittleEndian.Uint64(m.bytes(address, 8)) }

func (m *image) text(address uint64) string {
	return string(m.bytes(m.word(address), min(m.word(address+8), 4096)))
}

// scalar reads an interface value.
func (m *image) scalar(address uint64) plan.Value {
	const kindOffset, kindMask = 23, 31
	data := m.word(address + 8)
	switch reflect.Kind(m.bytes(m.word(address)+kindOffset, 1)[0] & kindMask) {
	case reflect.Bool:
		return plan.Bool(m.bytes(data, 1)[0] != 0)
	case reflect.Int, reflect.Int64:
		return plan.Number(strconv.FormatInt(int64(m.word(data)), 10))
	case reflect.Float64:
		return plan.Number(strconv.FormatFloat(math.Float64frombits(m.word(data)), 'f', -1, 64))
	case reflect.String:
		return plan.String(m.text(data))
	}
	return plan.Value{}
}

// entries reads a map from strings to pointers.
func (m *image) entries(header uint64) map[string]uint64 {
	found := map[string]uint64{}
	if m.swiss {
		m.readSwissMap(header, found)
	} else {
		m.readBucketMap(header, found)
	}
	return found
}

func (m *image) readBucketMap(header uint64, found map[string]uint64) {
	const bucketSize, keys, values, overflow, minTopHash, maxBits = 208, 8, 136, 200, 5, 10
	bits := m.bytes(header+9, 1)[0]
	if bits > maxBits {
		return
	}
	for age, buckets := range []uint64{m.word(header + 16), m.word(header + 24)} {
		for i := uint64(0); buckets != 0 && i < 1<<bits>>age; i++ {
			for bucket, chain := buckets+i*bucketSize, 0; bucket != 0 && chain < 8; bucket, chain = m.word(bucket+overflow), chain+1 {
				for slot, hash := range m.bytes(bucket, 8) {
					if hash >= minTopHash {
						found[m.text(bucket+keys+uint64(slot)*16)] = m.word(bucket + values + uint64(slot)*8)
					}
				}
			}
		}
	}
}

func (m *image) readSwissMap(header uint64, found map[string]uint64) {
	const groupSize, slotSize, empty, maxTables, maxGroups = 200, 24, 0x80, 8, 128
	readGroup := func(group uint64) {
		for slot, control := range m.bytes(group, 8) {
			if at := group + 8 + uint64(slot)*slotSize; control&empty == 0 {
				found[m.text(at)] = m.word(at + 16)
			}
		}
	}
	directory, tables := m.word(header+16), m.word(header+24)
	if tables == 0 && directory != 0 {
		readGroup(directory)
	}
	for i := uint64(0); i < tables && tables <= maxTables; i++ {
		table := m.word(directory + i*8)
		for g, last := uint64(0), m.word(table+24); g <= last && last < maxGroups; g++ {
			readGroup(m.word(table+16) + g*groupSize)
		}
	}
}

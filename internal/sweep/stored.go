package sweep

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/preflight/preflight/internal/atomicfile"
	"github.com/preflight/preflight/internal/plain"
	"github.com/preflight/preflight/internal/text"
	"github.com/preflight/preflight/internal/workspace"
)

// What a sweep stores.
const (
	stateDir       = ".preflight/"
	stateFile      = stateDir + "sweep.json"
	dismissalsFile = stateDir + "dismissals.json"
	historyFile    = stateDir + "history.md"
	detailDir      = stateDir + "sweeps/"
	templateDir    = stateDir + "briefs/"

	formatVersion = 1
)

// readOptional returns nil for a file that is not there.
func readOptional(w *workspace.Workspace, name string) ([]byte, error) {
	data, err := w.ReadStored(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

func load[T any](w *workspace.Workspace, name string) (value T, err error) {
	data, err := readOptional(w, name)
	if err != nil {
		return value, err
	}
	return decode[T](name, data)
}

func decode[T any](name string, data []byte) (value T, err error) {
	content, err := text.DecodeString(data)
	if err == nil && strings.TrimSpace(content) == "" {
		return value, nil
	}
	var format struct{ Version int }
	if err == nil {
		err = json.Unmarshal([]byte(content), &format)
	}
	if format.Version > formatVersion {
		return value, fmt.Errorf("%s has format version %d; upgrade preflight to read it", name, format.Version)
	}
	if err == nil {
		err = json.Unmarshal([]byte(content), &value)
	}
	if err != nil {
		return value, fmt.Errorf("%s cannot be read (%w); repair it, restore it from git, or remove it to start afresh", name, err)
	}
	return value, nil
}

// update changes a stored value under a lock, so that two runs lose nothing of each other's.
func update[T any](w *workspace.Workspace, name string, change func(*T) error) error {
	path, err := w.Writable(name)
	if err != nil {
		return err
	}
	return atomicfile.Update(path, func(old []byte) ([]byte, error) {
		value, err := decode[T](name, old)
		if err == nil {
			err = change(&value)
		}
		if err != nil {
			return nil, err
		}
		var out bytes.Buffer
		encoder := plain.NewJSONEncoder(&out)
		encoder.SetIndent("", "  ")
		err = encoder.Encode(value)
		return out.Bytes(), err
	})
}

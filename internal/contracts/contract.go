package contracts

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"
)

// FileName is what every contract is called.
const FileName = "acceptance-contract.yaml"

// A contract is the parts of one that the sweep reads.
type contract struct {
	specRef                  string
	contractHash, specHash   string // as they were authorized
	authorized, hasGrounding bool
	identifiers              []string
}

// A mapping is a YAML mapping with its merges done.
type mapping map[string]yaml.Node

// get follows an alias. It returns nil if the key is absent or null.
func (m mapping) get(key string) *yaml.Node {
	value, found := m[key]
	if node := resolve(&value); found && node.ShortTag() != "!!null" {
		return node
	}
	return nil
}

// scalar returns a value as it is written, since a hash may look like a number.
func (m mapping) scalar(key string) string {
	if node := m.get(key); node != nil {
		return node.Value
	}
	return ""
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func asMapping(node *yaml.Node, what string) (mapping, error) {
	if node.Kind != yaml.MappingNode {
		return nil, fmt.Errorf("line %d: %s is not a mapping", node.Line, what)
	}
	var m mapping
	if err := node.Decode(&m); err != nil {
		return nil, invalidYAML(err)
	}
	return m, nil
}

func invalidYAML(err error) error {
	cause := strings.TrimPrefix(err.Error(), "yaml: ")
	if several, ok := errors.AsType[*yaml.TypeError](err); ok {
		cause = several.Errors[0]
	}
	return fmt.Errorf("not valid YAML (%s)", cause)
}

func parseDocument(text []byte) (mapping, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var document, second yaml.Node
	switch err := decoder.Decode(&document); {
	case errors.Is(err, io.EOF):
		return nil, errors.New("the contract is empty")
	case err != nil:
		return nil, invalidYAML(err)
	}
	switch err := decoder.Decode(&second); {
	case err == nil:
		return nil, fmt.Errorf("line %d: a second YAML document starts", second.Line)
	case !errors.Is(err, io.EOF):
		return nil, invalidYAML(err)
	}
	return asMapping(document.Content[0], "the contract")
}

// parse asks of a draft only that it is a mapping, since it may be half written.
func parse(text []byte) (contract, error) {
	top, err := parseDocument(text)
	if err != nil {
		return contract{}, err
	}
	c := contract{specRef: top.scalar("spec_ref"), hasGrounding: top.get("system_grounding") != nil}
	block := top.get("authorized")
	if block == nil || block.Kind != yaml.MappingNode {
		return c, nil
	}
	hashes, err := asMapping(block, "authorized")
	if err != nil {
		return contract{}, err
	}
	c.authorized, c.contractHash, c.specHash = true, hashes.scalar("contract_sha256"), hashes.scalar("spec_sha256")
	if c.specRef == "" {
		return contract{}, errors.New("the contract is authorized, but its spec_ref is not a path")
	}
	nodes, err := identifierNodes(top)
	for _, node := range nodes {
		c.identifiers = append(c.identifiers, node.Value)
	}
	return c, err
}

// identifierNodes returns the values of system_grounding.artifacts[].identifier.
func identifierNodes(top mapping) ([]*yaml.Node, error) {
	node := top.get("system_grounding")
	if node == nil {
		return nil, nil
	}
	block, err := asMapping(node, "system_grounding")
	if err != nil {
		return nil, err
	}
	list := block.get("artifacts")
	if list == nil {
		return nil, nil
	}
	if list.Kind != yaml.SequenceNode {
		return nil, fmt.Errorf("line %d: system_grounding.artifacts is not a list", list.Line)
	}
	var nodes []*yaml.Node
	for _, item := range list.Content {
		artifact, err := asMapping(resolve(item), "an artifact")
		if err != nil {
			return nil, err
		}
		if artifact.scalar("identifier") == "" {
			return nil, fmt.Errorf("line %d: an artifact has no identifier that is a string", item.Line)
		}
		nodes = append(nodes, artifact.get("identifier"))
	}
	return nodes, nil
}

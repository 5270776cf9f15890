package replay

import (
	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

func relationName(r *pg.RangeVar) name {
	if r.GetRelpersistence() == "t" {
		return name{tempSchema, r.GetRelname()}
	}
	return name{r.GetSchemaname(), r.GetRelname()}
}

// texts reads a list of names. A star is "*".
func texts(nodes []*pg.Node) []string {
	all := make([]string, len(nodes))
	for i, n := range nodes {
		if all[i] = n.GetString_().GetSval(); n.GetAStar() != nil {
			all[i] = "*"
		}
	}
	return all
}

// dottedName reads the last two parts of a dotted name.
func dottedName(nodes []*pg.Node) name {
	parts := append([]string{"", ""}, texts(nodes)...)
	return name{parts[len(parts)-2], parts[len(parts)-1]}
}

// objectName reads a name in any of the forms that DROP and ALTER hold it in.
func objectName(node *pg.Node) name {
	switch n := node.GetNode().(type) {
	case *pg.Node_List:
		return dottedName(n.List.GetItems())
	case *pg.Node_TypeName:
		return dottedName(n.TypeName.GetNames())
	case *pg.Node_ObjectWithArgs:
		return dottedName(n.ObjectWithArgs.GetObjname())
	}
	return name{base: node.GetString_().GetSval()}
}

// isStar reports whether an item after SELECT is a bare star.
func isStar(target *pg.Node) bool {
	return first(target.GetResTarget().GetVal().GetColumnRef().GetFields()).GetAStar() != nil
}

func option(options []*pg.Node, name string) *pg.DefElem {
	for _, o := range options {
		if o.GetDefElem().GetDefname() == name {
			return o.GetDefElem()
		}
	}
	return nil
}

func first(nodes []*pg.Node) *pg.Node {
	if len(nodes) == 0 {
		return nil
	}
	return nodes[0]
}

// leftmost returns the arm of a UNION that names its columns.
func leftmost(s *pg.SelectStmt) *pg.SelectStmt {
	for s.GetLarg() != nil {
		s = s.GetLarg()
	}
	return s
}

// walk visits m and everything under it, in the order of the fields' declaration.
func walk(m proto.Message, visit func(proto.Message)) {
	r := m.ProtoReflect()
	if !r.IsValid() {
		return
	}
	if _, wrapper := m.(*pg.Node); wrapper { // of its hundreds of fields, one is set
		if f := r.WhichOneof(r.Descriptor().Oneofs().Get(0)); f != nil {
			walk(r.Get(f).Message().Interface(), visit)
		}
		return
	}
	visit(m)
	fields := r.Descriptor().Fields()
	for i := range fields.Len() {
		switch f := fields.Get(i); {
		case f.Kind() != protoreflect.MessageKind || !r.Has(f):
		case f.IsList():
			for list, j := r.Get(f).List(), 0; j < list.Len(); j++ {
				walk(list.Get(j).Message().Interface(), visit)
			}
		default:
			walk(r.Get(f).Message().Interface(), visit)
		}
	}
}

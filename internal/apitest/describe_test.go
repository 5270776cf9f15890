package apitest

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
)

// A description has one sorted line for each exported name, field and method.
type description struct {
	lines   []string
	foreign []string // the lines that name a type from outside the API and the standard library
}

func describe(a api) description {
	var d description
	for _, pkg := range a.packages {
		w := &writer{description: &d, allowed: a.allowed, pkg: pkg}
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() {
				w.object(object)
			}
		}
	}
	slices.Sort(d.lines)
	slices.Sort(d.foreign)
	return d
}

// A writer adds the lines of one package.
type writer struct {
	*description
	allowed   map[string]bool
	pkg       *types.Package
	isForeign bool // of the line being written
}

func (w *writer) line(format string, args ...any) {
	line := w.pkg.Name() + ": " + fmt.Sprintf(format, args...)
	w.lines = append(w.lines, line)
	if w.isForeign {
		w.foreign = append(w.foreign, line)
	}
	w.isForeign = false
}

// spell writes a type, and notes whether any part of it is foreign.
func (w *writer) spell(t types.Type) string {
	if signature, ok := t.(*types.Signature); ok && signature.TypeParams() == nil {
		t = types.NewSignatureType(nil, nil, nil, unnamed(signature.Params()), unnamed(signature.Results()), signature.Variadic())
	}
	return types.TypeString(t, func(other *types.Package) string {
		switch {
		case other == w.pkg:
			return ""
		case w.allowed[other.Path()]:
			return other.Name()
		}
		w.isForeign = true
		return other.Path()
	})
}

// unnamed drops the names of parameters, which no caller depends on.
func unnamed(tuple *types.Tuple) *types.Tuple {
	var variables []*types.Var
	for v := range tuple.Variables() {
		variables = append(variables, types.NewParam(v.Pos(), v.Pkg(), "", v.Type()))
	}
	return types.NewTuple(variables...)
}

func (w *writer) signature(f types.Object) string {
	return f.Name() + strings.TrimPrefix(w.spell(f.Type()), "func")
}

func (w *writer) object(object types.Object) {
	switch object := object.(type) {
	case *types.Const:
		w.line("const %s %s = %s", object.Name(), w.spell(object.Type()), object.Val().ExactString())
	case *types.Var:
		w.line("var %s %s", object.Name(), w.spell(object.Type()))
	case *types.Func:
		w.line("func %s", w.signature(object))
	case *types.TypeName:
		if object.IsAlias() {
			w.line("type %s = %s", object.Name(), w.spell(types.Unalias(object.Type())))
			return
		}
		w.definition(object.Type())
		w.methods(object)
	}
}

func (w *writer) definition(t types.Type) {
	switch underlying := t.Underlying().(type) {
	case *types.Struct:
		head := "type " + w.spell(t) + " struct"
		w.line("%s", head)
		w.fields(head, underlying)
	case *types.Interface:
		w.line("type %s interface", w.spell(t))
	default:
		w.line("type %s %s", w.spell(t), w.spell(underlying))
	}
}

// fields includes those that an unexported embedded struct lends.
func (w *writer) fields(head string, s *types.Struct) {
	for i := range s.NumFields() {
		field, tag := s.Field(i), ""
		if s.Tag(i) != "" {
			tag = " `" + s.Tag(i) + "`"
		}
		t := field.Type()
		if field.Exported() {
			w.line("%s, %s %s%s", head, field.Name(), w.spell(t), tag)
			continue
		}
		if pointer, ok := t.(*types.Pointer); ok {
			t = pointer.Elem()
		}
		if inner, ok := t.Underlying().(*types.Struct); ok && field.Embedded() && inner != s {
			w.fields(head, inner)
		}
	}
}

func (w *writer) methods(name *types.TypeName) {
	onValue := types.NewMethodSet(name.Type())
	for method := range onValue.Methods() {
		if method.Obj().Exported() {
			w.line("method (%s) %s", name.Name(), w.signature(method.Obj()))
		}
	}
	for method := range types.NewMethodSet(types.NewPointer(name.Type())).Methods() {
		if f := method.Obj(); f.Exported() && onValue.Lookup(f.Pkg(), f.Name()) == nil {
			w.line("method (*%s) %s", name.Name(), w.signature(f))
		}
	}
}

package replay

import (
	"slices"
	"strings"
)

const tempSchema = "pg_temp"

type kind uint8

const (
	tableKind kind = iota
	viewKind
	foreignTableKind
	compositeKind
	scalarKind // any other type
	routineKind
)

// A name has no schema if the search path is to supply one.
type name struct{ schema, base string }

func (n name) String() string { return strings.TrimPrefix(n.schema+"."+n.base, ".") }

// An object is a relation, a type or a routine. Relations and types share their
// names, since each table is also a type.
type object struct {
	name
	kind    kind
	live    bool
	namedIn int // the script that gave it its name

	columns     []*column // one named by a hole stands for any that are unknown
	parents     []*object // tables that it inherits from, or the type that it is OF
	children    []*object
	isPartition bool

	needs []*object // it goes when one of these does
	reads []*column // likewise
	users []*object // all that ever needed it, themselves or by a column

	extension string // that it belongs to
	routine   *routine
}

type column struct {
	name    string
	live    bool
	namedIn int
	local   bool    // declared here, whether or not it is also inherited
	typ     *object // nil for a built-in type

	// A generated column's expression uses these.
	inputs []*column
	needs  []*object
}

func (o *object) isBaseTable() bool { return o.kind == tableKind && o.schema != tempSchema }

func (o *object) column(name string) *column {
	for _, c := range o.columns {
		if c.name == name {
			return c
		}
	}
	return nil
}

// inherits reports whether a parent has the column.
func (o *object) inherits(name string) bool {
	return slices.ContainsFunc(o.parents, func(p *object) bool { return p.column(name) != nil })
}

// family returns o and its descendants, once each.
func (o *object) family() []*object {
	all := []*object{o}
	seen := map[*object]bool{o: true}
	for i := 0; i < len(all); i++ {
		for _, child := range all[i].children {
			if !seen[child] {
				seen[child] = true
				all = append(all, child)
			}
		}
	}
	return all
}

func (o *object) noteUseOf(needed ...*object) {
	for _, n := range needed {
		if n != nil && (len(n.users) == 0 || n.users[len(n.users)-1] != o) {
			n.users = append(n.users, o)
		}
	}
}

// A catalog holds the objects. Every change to it can be undone.
type catalog struct {
	undo       []func()
	schemas    map[string]bool
	extensions map[string]bool
	named      map[name]*object
	routines   map[string][]*object // by bare name, dead ones too
	all        []*object            // in order of creation, dead ones too

	script     int
	line       int // of the statement being run
	departures []departure
	edits      int // to base tables
}

// A departure is a name going away. Whether by a drop or a rename is settled when
// the script ends, since a table is often renamed only to be dropped.
type departure struct {
	Removal
	table     *object
	column    *column
	withTable bool // a column that went with its table
}

func set[T any](c *catalog, place *T, value T) {
	old := *place
	c.undo = append(c.undo, func() { *place = old })
	*place = value
}

func put[K comparable, V any](c *catalog, m map[K]V, key K, value V) {
	old := m[key]
	c.undo = append(c.undo, func() { m[key] = old })
	m[key] = value
}

func without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(slices.Clone(list), func(x T) bool { return x == item })
}

// rollBack undoes changes until only mark of them are left.
func (c *catalog) rollBack(mark int) {
	for len(c.undo) > mark {
		last := len(c.undo) - 1
		c.undo[last]()
		c.undo = c.undo[:last]
	}
}

func (c *catalog) create(o *object) {
	o.namedIn = c.script
	set(c, &o.live, true)
	put(c, c.schemas, o.schema, true) // it must have been there, if the script worked
	c.all = append(c.all, o)
	if o.kind == routineKind {
		c.routines[o.base] = append(c.routines[o.base], o)
	} else {
		put(c, c.named, o.name, o)
	}
	o.noteUseOf(o.needs...)
	c.touch(o)
}

func (c *catalog) touch(o *object) {
	if o.isBaseTable() {
		c.edits++
	}
}

// where lists the live objects that pass the test.
func (c *catalog) where(test func(*object) bool) []*object {
	var found []*object
	for _, o := range c.all {
		if o.live && test(o) {
			found = append(found, o)
		}
	}
	return found
}

// depart records that the name of a table, or of its column if that is not nil, is going.
func (c *catalog) depart(o *object, col *column, withTable bool) {
	c.touch(o)
	if !o.isBaseTable() || o.namedIn == c.script {
		return
	}
	d := departure{Removal{Table: o.String(), Line: c.line}, o, col, withTable}
	if col != nil {
		if col.namedIn == c.script || hasHole(col.name) {
			return
		}
		d.Column = col.name
	}
	set(c, &c.departures, append(c.departures, d))
}

func (c *catalog) unname(o *object) {
	c.depart(o, nil, false)
	for _, col := range o.columns {
		c.depart(o, col, true)
	}
	if o.kind != routineKind {
		put(c, c.named, o.name, nil)
	}
}

// settle returns the removal, or false if the name came back to its owner.
func (d departure) settle() (Removal, bool) {
	r := d.Removal
	switch {
	case !d.table.live || d.column != nil && !d.column.live:
	case d.table.String() == r.Table && (d.column == nil || d.column.name == r.Column):
		return r, false
	case d.column == nil:
		r.NewName = d.table.String()
	case !d.withTable && d.column.name != r.Column:
		r.NewName = d.column.name
	}
	return r, true
}

func (c *catalog) move(o *object, to name) {
	c.unname(o)
	if o.kind != routineKind {
		put(c, c.named, to, o)
	} else if !slices.Contains(c.routines[to.base], o) {
		c.routines[to.base] = append(c.routines[to.base], o)
	}
	put(c, c.schemas, to.schema, true)
	set(c, &o.name, to)
	set(c, &o.namedIn, c.script)
}

func (c *catalog) drop(o *object, cascade bool) {
	if !o.live {
		return
	}
	c.unname(o)
	set(c, &o.live, false)
	for _, parent := range o.parents {
		set(c, &parent.children, without(parent.children, o))
	}
	for _, child := range o.children {
		if cascade || child.isPartition {
			c.drop(child, cascade)
		} else {
			c.disinherit(child, o)
		}
	}
	if !cascade {
		return
	}
	for _, user := range o.users {
		if slices.Contains(user.needs, o) {
			c.drop(user, true)
		}
		for _, col := range user.columns {
			if user.live && (col.typ == o || slices.Contains(col.needs, o)) {
				c.removeColumn(user, col, true)
			}
		}
	}
}

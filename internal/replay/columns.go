package replay

import "slices"

// copyColumn gives o a column like model, unless it has one of that name, and
// returns whichever it then has.
func (c *catalog) copyColumn(o *object, model *column, local bool) *column {
	if col := o.column(model.name); col != nil {
		if local {
			set(c, &col.local, true)
		}
		return col
	}
	col := &column{name: model.name, namedIn: c.script, local: local, typ: model.typ}
	set(c, &col.live, true)
	set(c, &o.columns, append(slices.Clip(o.columns), col))
	o.noteUseOf(col.typ)
	c.touch(o)
	return col
}

// copyColumns copies all of another object's columns, and perhaps how they are generated.
func (c *catalog) copyColumns(o, from *object, local, generation bool) {
	for _, model := range from.columns {
		c.copyColumn(o, model, local)
	}
	for _, model := range from.columns {
		if generation {
			c.copyGeneration(o, model)
		}
	}
}

func (c *catalog) copyGeneration(o *object, model *column) {
	if len(model.inputs)+len(model.needs) == 0 {
		return
	}
	var inputs []*column
	for _, input := range model.inputs {
		if own := o.column(input.name); own != nil {
			inputs = append(inputs, own)
		}
	}
	c.setGeneration(o, o.column(model.name), inputs, model.needs)
}

func (c *catalog) setGeneration(o *object, col *column, inputs []*column, needs []*object) {
	set(c, &col.inputs, inputs)
	set(c, &col.needs, needs)
	o.noteUseOf(needs...)
}

// handDown gives o's descendants its new column.
func (c *catalog) handDown(o *object, col *column) {
	for _, child := range o.children {
		if child.column(col.name) == nil {
			own := c.copyColumn(child, col, false)
			c.copyGeneration(child, col)
			c.handDown(child, own)
		}
	}
}

// dropColumn also drops it from the descendants that have it by inheritance alone,
// unless only is set.
func (c *catalog) dropColumn(o *object, col *column, only, cascade bool) {
	c.removeColumn(o, col, cascade)
	for _, child := range o.children {
		switch own := child.column(col.name); {
		case own == nil:
		case only:
			set(c, &own.local, true)
		case !own.local && !child.inherits(col.name):
			c.dropColumn(child, own, false, cascade)
		}
	}
}

func (c *catalog) removeColumn(o *object, col *column, cascade bool) {
	if !col.live {
		return
	}
	if o.kind == viewKind {
		c.drop(o, cascade)
		return
	}
	c.depart(o, col, false)
	set(c, &col.live, false)
	set(c, &o.columns, without(o.columns, col))
	for _, other := range o.columns {
		if slices.Contains(other.inputs, col) { // older servers did not ask for CASCADE
			c.removeColumn(o, other, cascade)
		}
	}
	for _, user := range o.users {
		if cascade && slices.Contains(user.reads, col) {
			c.drop(user, true)
		}
	}
}

func (c *catalog) renameColumn(o *object, from, to string) {
	for _, member := range o.family() {
		if col := member.column(from); col != nil && member.column(to) == nil {
			c.depart(member, col, false)
			set(c, &col.name, to)
			set(c, &col.namedIn, c.script)
		}
	}
}

// adopt makes child inherit from parent, whose columns it already has.
func (c *catalog) adopt(child, parent *object, asPartition bool) {
	if slices.Contains(child.parents, parent) || slices.Contains(child.family(), parent) {
		return
	}
	set(c, &child.parents, append(child.parents, parent))
	set(c, &parent.children, append(parent.children, child))
	set(c, &child.isPartition, asPartition)
	if asPartition || parent.kind == compositeKind {
		for _, col := range child.columns {
			set(c, &col.local, false)
		}
	}
}

func (c *catalog) disinherit(child, parent *object) {
	set(c, &child.parents, without(child.parents, parent))
	set(c, &parent.children, without(parent.children, child))
	set(c, &child.isPartition, false)
	for _, col := range child.columns {
		if !child.inherits(col.name) {
			set(c, &col.local, true)
		}
	}
}

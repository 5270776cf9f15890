package replay

import (
	"regexp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"
)

// alterPasses is the order in which PostgreSQL carries out the parts of one ALTER
// TABLE, however they are written. Parts that are not listed change no column.
var alterPasses = [][]pg.AlterTableType{
	{pg.AlterTableType_AT_DropColumn, pg.AlterTableType_AT_DropExpression},
	{pg.AlterTableType_AT_AlterColumnType},
	{pg.AlterTableType_AT_AddColumn},
	{
		pg.AlterTableType_AT_SetExpression, pg.AlterTableType_AT_AddInherit, pg.AlterTableType_AT_DropInherit,
		pg.AlterTableType_AT_AttachPartition, pg.AlterTableType_AT_DetachPartition,
		pg.AlterTableType_AT_AddOf, pg.AlterTableType_AT_DropOf,
	},
}

func (db *database) alterTable(stmt *pg.AlterTableStmt) {
	rel := stmt.GetRelation()
	for _, pass := range alterPasses {
		for _, node := range stmt.GetCmds() {
			cmd := node.GetAlterTableCmd()
			if !slices.Contains(pass, cmd.GetSubtype()) {
				continue
			}
			// Retyping takes no name away, so it matters little if the table is unknown.
			if cmd.GetSubtype() == pg.AlterTableType_AT_AlterColumnType && db.findRelation(relationName(rel)) == nil {
				continue
			}
			if o := db.target(relationName(rel), stmt.GetMissingOk()); o != nil {
				db.alter(o, cmd, !rel.GetInh() && o.kind != compositeKind)
			}
		}
	}
}

func (db *database) alter(o *object, cmd *pg.AlterTableCmd, only bool) {
	def := cmd.GetDef().GetColumnDef()
	switch cmd.GetSubtype() {
	case pg.AlterTableType_AT_AddColumn:
		if o.column(def.GetColname()) != nil {
			db.refuse(cmd.GetMissingOk())
		} else if db.known(def.GetColname()) {
			col := db.copyColumn(o, &column{name: def.GetColname(), typ: db.findType(def.GetTypeName())}, true)
			db.readGeneration(o, def)
			db.handDown(o, col)
		}
	case pg.AlterTableType_AT_DropColumn:
		if col := o.column(cmd.GetName()); db.known(cmd.GetName()) && col != nil {
			db.dropColumn(o, col, only, cmd.GetBehavior() == pg.DropBehavior_DROP_CASCADE)
		} else {
			db.refuse(cmd.GetMissingOk())
		}
	case pg.AlterTableType_AT_AlterColumnType:
		typ := db.findType(def.GetTypeName())
		for _, member := range o.family() {
			if col := member.column(cmd.GetName()); col != nil {
				set(&db.catalog, &col.typ, typ)
				member.noteUseOf(typ)
			}
		}
	case pg.AlterTableType_AT_SetExpression, pg.AlterTableType_AT_DropExpression:
		for _, member := range o.family() {
			db.generate(member, cmd.GetName(), cmd.GetDef())
		}
	default:
		db.alterAncestry(o, cmd)
	}
}

func (db *database) alterAncestry(o *object, cmd *pg.AlterTableCmd) {
	def := cmd.GetDef()
	if t := cmd.GetSubtype(); t == pg.AlterTableType_AT_AddOf || t == pg.AlterTableType_AT_DropOf {
		for _, parent := range o.parents {
			if parent.kind == compositeKind {
				db.disinherit(o, parent)
			}
		}
		if typ := db.findRelation(objectName(def)); typ != nil {
			db.adopt(o, typ, false)
		}
		return
	}
	rel := def.GetRangeVar()
	if rel == nil {
		rel = def.GetPartitionCmd().GetName()
	}
	other := db.target(relationName(rel), false)
	if other == nil {
		return
	}
	switch cmd.GetSubtype() {
	case pg.AlterTableType_AT_AddInherit:
		db.adopt(o, other, false)
	case pg.AlterTableType_AT_DropInherit:
		db.disinherit(o, other)
	case pg.AlterTableType_AT_AttachPartition:
		db.adopt(other, o, true)
	case pg.AlterTableType_AT_DetachPartition:
		db.disinherit(other, o)
	}
}

// ALTER TABLE also renames and moves indexes and sequences, which are not kept.
var indexOrSequence = regexp.MustCompile(`(?i)(^|_)(seq|sequence|pkey|pk|key|idx|ix|index|unique)\d*(_|$)`)

// subjects returns what a RENAME or SET SCHEMA applies to.
func (db *database) subjects(t pg.ObjectType, rel *pg.RangeVar, node *pg.Node, missingOK bool) []*object {
	var o *object
	switch t {
	case pg.ObjectType_OBJECT_TABLE:
		o = db.target(relationName(rel), missingOK || indexOrSequence.MatchString(rel.GetRelname()))
	case pg.ObjectType_OBJECT_VIEW, pg.ObjectType_OBJECT_MATVIEW, pg.ObjectType_OBJECT_FOREIGN_TABLE:
		o = db.findRelation(relationName(rel))
	case pg.ObjectType_OBJECT_TYPE, pg.ObjectType_OBJECT_DOMAIN:
		o = db.find(objectName(node))
	case pg.ObjectType_OBJECT_FUNCTION, pg.ObjectType_OBJECT_PROCEDURE, pg.ObjectType_OBJECT_ROUTINE:
		o = db.findRoutine(node.GetObjectWithArgs())
	case pg.ObjectType_OBJECT_EXTENSION:
		return db.members(objectName(node).base)
	}
	return without([]*object{o}, nil)
}

func (db *database) moveTo(o *object, to name) {
	switch {
	case o.isBaseTable() && !db.known(to.schema, to.base), hasHole(to.String()):
	case o.kind != routineKind && db.named[to] != nil:
		db.refusals++
	default:
		db.move(o, to)
	}
}

func (db *database) setSchema(stmt *pg.AlterObjectSchemaStmt) {
	for _, o := range db.subjects(stmt.GetObjectType(), stmt.GetRelation(), stmt.GetObject(), stmt.GetMissingOk()) {
		db.moveTo(o, name{stmt.GetNewschema(), o.base})
	}
}

func (db *database) rename(stmt *pg.RenameStmt) {
	from, to := stmt.GetSubname(), stmt.GetNewname()
	switch stmt.GetRenameType() {
	case pg.ObjectType_OBJECT_COLUMN, pg.ObjectType_OBJECT_ATTRIBUTE:
		switch o := db.target(relationName(stmt.GetRelation()), stmt.GetMissingOk()); {
		case o == nil || !db.known(from, to):
		case o.column(from) == nil || o.column(to) != nil:
			db.refusals++
		default:
			db.renameColumn(o, from, to)
		}
	case pg.ObjectType_OBJECT_SCHEMA:
		if db.known(from, to) && !db.schemas[to] {
			for _, o := range db.inSchema(from) {
				db.move(o, name{to, o.base})
			}
			put(&db.catalog, db.schemas, from, false)
			put(&db.catalog, db.schemas, to, true)
		}
	default:
		for _, o := range db.subjects(stmt.GetRenameType(), stmt.GetRelation(), stmt.GetObject(), stmt.GetMissingOk()) {
			db.moveTo(o, name{o.schema, to})
		}
	}
}

func (db *database) inSchema(schema string) []*object {
	return db.where(func(o *object) bool { return o.schema == schema })
}

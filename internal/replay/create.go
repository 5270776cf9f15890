package replay

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/proto"
)

// includingGenerated is PostgreSQL's CREATE_TABLE_LIKE_GENERATED.
const includingGenerated = 1 << 4

func (db *database) createTable(stmt *pg.CreateStmt, k kind) {
	// Other tables are looked up first, since the new one may hide them.
	var parents []*object
	for _, parent := range stmt.GetInhRelations() {
		parents = append(parents, db.model(relationName(parent.GetRangeVar())))
	}
	if of := stmt.GetOfTypename(); of != nil {
		parents = append(parents, db.model(dottedName(of.GetNames())))
	}
	elements := stmt.GetTableElts()
	likes, types := make([]*object, len(elements)), make([]*object, len(elements))
	for i, element := range elements {
		if like := element.GetTableLikeClause(); like != nil {
			likes[i] = db.model(relationName(like.GetRelation()))
		}
		types[i] = db.findType(element.GetColumnDef().GetTypeName())
	}

	o := &object{name: relationName(stmt.GetRelation()), kind: k}
	if !db.add(o, stmt.GetIfNotExists()) {
		return
	}
	for _, parent := range parents {
		db.copyColumns(o, parent, false, true)
		db.adopt(o, parent, stmt.GetPartbound() != nil)
	}
	for i, element := range elements {
		if def := element.GetColumnDef(); def.GetTypeName() != nil { // else options for an inherited column
			db.copyColumn(o, &column{name: def.GetColname(), typ: types[i]}, true)
		} else if likes[i] != nil {
			db.copyColumns(o, likes[i], true, element.GetTableLikeClause().GetOptions()&includingGenerated != 0)
		}
	}
	for _, element := range elements {
		db.readGeneration(o, element.GetColumnDef())
	}
	db.finishTable(o, stmt.GetOncommit())
}

// model returns a relation whose columns are to be copied. For one that is not
// known it returns a stand-in, with unknown columns.
func (db *database) model(n name) *object {
	if o := db.findRelation(n); o != nil {
		return o
	}
	return &object{columns: []*column{{name: hole}}}
}

func (db *database) finishTable(o *object, onCommit pg.OnCommitAction) {
	if onCommit == pg.OnCommitAction_ONCOMMIT_DROP {
		db.untilCommit = append(db.untilCommit, o)
	}
	if o.isBaseTable() && slices.ContainsFunc(o.columns, func(c *column) bool { return hasHole(c.name) }) {
		db.unresolved("some columns of %s cannot be told from the scripts, and are left out", o)
	}
}

func (db *database) readGeneration(o *object, def *pg.ColumnDef) {
	for _, c := range def.GetConstraints() {
		if c.GetConstraint().GetContype() == pg.ConstrType_CONSTR_GENERATED {
			db.generate(o, def.GetColname(), c.GetConstraint().GetRawExpr())
		}
	}
}

// generate records what a generated column is made from; expr is nil if it no longer is one.
func (db *database) generate(o *object, name string, expr *pg.Node) {
	if col := o.column(name); col != nil {
		needs, inputs := db.dependencies(expr, o)
		db.setGeneration(o, col, inputs, needs)
	}
}

func (db *database) createTableAs(stmt *pg.CreateTableAsStmt) {
	into := stmt.GetInto()
	if stmt.GetObjtype() == pg.ObjectType_OBJECT_MATVIEW {
		db.createView(into.GetRel(), into.GetColNames(), stmt.GetQuery(), false)
		return
	}
	columns := renamed(db.queryColumns(stmt.GetQuery(), nil), into.GetColNames())
	if o := (&object{name: relationName(into.GetRel())}); db.add(o, stmt.GetIfNotExists()) {
		db.copyColumns(o, &object{columns: columns}, true, false)
		db.finishTable(o, into.GetOnCommit())
	}
}

func (db *database) createView(rel *pg.RangeVar, aliases []*pg.Node, query *pg.Node, replace bool) {
	columns := renamed(db.queryColumns(query, nil), aliases)
	needs, reads := db.dependencies(query, nil)
	n := db.place(relationName(rel))
	if slices.ContainsFunc(needs, func(o *object) bool { return o.schema == tempSchema }) {
		n.schema = tempSchema
	}
	o := db.named[n]
	if o == nil || o.kind != viewKind || !replace {
		if o = (&object{name: n, kind: viewKind}); !db.add(o, false) {
			return
		}
	}
	set(&db.catalog, &o.needs, needs)
	set(&db.catalog, &o.reads, reads)
	o.noteUseOf(needs...)
	db.copyColumns(o, &object{columns: columns}, true, false) // a replacement can only add some
}

// dependencies lists what a query or an expression on owner's columns refers to.
// A bare column name counts for every relation named that has such a column.
func (db *database) dependencies(node *pg.Node, owner *object) (needs []*object, reads []*column) {
	var relations []*pg.RangeVar
	var refs []name
	var ctes []string
	walk(node, func(m proto.Message) {
		switch n := m.(type) {
		case *pg.RangeVar:
			relations = append(relations, n)
		case *pg.CommonTableExpr:
			ctes = append(ctes, n.GetCtename())
		case *pg.ColumnRef:
			refs = append(refs, dottedName(n.GetFields()))
		case *pg.SelectStmt:
			if slices.ContainsFunc(n.GetTargetList(), isStar) {
				refs = append(refs, starsOver(n.GetFromClause()...)...)
			}
		case *pg.JoinExpr:
			for _, using := range texts(n.GetUsingClause()) {
				refs = append(refs, name{base: using})
			}
		case *pg.TypeName:
			needs = append(needs, db.findType(n))
		case *pg.FuncCall:
			if found := db.callees(n); len(found) == 1 {
				needs = append(needs, found[0])
			}
		}
	})
	read := func(o *object, alias *pg.Alias) {
		seen := renamed(o.columns, alias.GetColnames())
		table := aliasOr(alias, o.base)
		for i, col := range o.columns {
			if slices.ContainsFunc(refs, func(ref name) bool {
				return ref == name{table, "*"} || (ref.schema == "" || ref.schema == table) && ref.base == seen[i].name
			}) {
				reads = append(reads, col)
			}
		}
	}
	if owner != nil {
		read(owner, nil)
	}
	for _, r := range relations {
		if o := db.findRelation(relationName(r)); o != nil && (r.GetSchemaname() != "" || !slices.Contains(ctes, o.base)) {
			needs = append(needs, o)
			read(o, r.GetAlias())
		}
	}
	return without(needs, nil), reads
}

// starsOver spells out a bare star as one for each table after FROM.
func starsOver(from ...*pg.Node) (stars []name) {
	for _, item := range from {
		if r := item.GetRangeVar(); r != nil {
			stars = append(stars, name{aliasOr(r.GetAlias(), r.GetRelname()), "*"})
		} else if join := item.GetJoinExpr(); join != nil {
			stars = append(stars, starsOver(join.GetLarg(), join.GetRarg())...)
		}
	}
	return stars
}

func (db *database) createSchema(st *statement, stmt *pg.CreateSchemaStmt) {
	schema := stmt.GetSchemaname()
	if schema == "" {
		schema = stmt.GetAuthrole().GetRolename()
	}
	if schema == "" { // named after the current user
		schema = hole
	}
	put(&db.catalog, db.schemas, schema, true)
	path := db.path
	db.path = append([]string{schema}, path...)
	for _, views := range []bool{false, true} { // tables first, whatever the order
		for _, element := range stmt.GetSchemaElts() {
			if (element.GetViewStmt() != nil) == views {
				db.apply(st, element, nil)
			}
		}
	}
	db.path = path
}

package replay

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
)

// maxQueryColumns is PostgreSQL's own limit. It stops stars from multiplying.
const maxQueryColumns = 1664

// withQueries holds the columns of the WITH queries in scope.
type withQueries map[string][]*column

// A fromList is what a query can refer to.
type fromList struct {
	star    []*column
	aliases map[string][]*column
}

func unknownColumns() []*column { return []*column{{name: hole}} }

func namedColumns(names ...string) []*column {
	columns := make([]*column, len(names))
	for i, name := range names {
		columns[i] = &column{name: name}
	}
	return columns
}

func aliasOr(alias *pg.Alias, name string) string { return cmp.Or(alias.GetAliasname(), name) }

// renamed applies a list of column aliases.
func renamed(columns []*column, aliases []*pg.Node) []*column {
	columns = slices.Clone(columns)
	for i, alias := range texts(aliases) {
		if i < len(columns) && !hasHole(columns[i].name) {
			columns[i] = &column{name: alias, typ: columns[i].typ}
		} else {
			columns = slices.Insert(columns, i, &column{name: alias})
		}
	}
	return columns
}

// queryColumns returns the names and types of a query's result.
func (db *database) queryColumns(query *pg.Node, with withQueries) []*column {
	var changed *pg.RangeVar
	var returning []*pg.Node
	switch n := query.GetNode().(type) {
	case *pg.Node_SelectStmt:
		return db.selectColumns(n.SelectStmt, with)
	case *pg.Node_InsertStmt:
		changed, returning = n.InsertStmt.GetRelation(), n.InsertStmt.GetReturningList()
	case *pg.Node_UpdateStmt:
		changed, returning = n.UpdateStmt.GetRelation(), n.UpdateStmt.GetReturningList()
	case *pg.Node_DeleteStmt:
		changed, returning = n.DeleteStmt.GetRelation(), n.DeleteStmt.GetReturningList()
	default:
		return unknownColumns()
	}
	from := slices.Concat([]*pg.Node{{Node: &pg.Node_RangeVar{RangeVar: changed}}},
		query.GetUpdateStmt().GetFromClause(), query.GetDeleteStmt().GetUsingClause())
	return db.selectColumns(&pg.SelectStmt{TargetList: returning, FromClause: from}, with)
}

func (db *database) selectColumns(s *pg.SelectStmt, with withQueries) []*column {
	if ctes := s.GetWithClause().GetCtes(); len(ctes) > 0 {
		outer := with
		with = withQueries{}
		maps.Copy(with, outer)
		for _, node := range ctes {
			cte := node.GetCommonTableExpr()
			added := []string{cte.GetSearchClause().GetSearchSeqColumn(), cte.GetCycleClause().GetCycleMarkColumn(), cte.GetCycleClause().GetCyclePathColumn()}
			with[cte.GetCtename()] = append(renamed(db.queryColumns(cte.GetCtequery(), with), cte.GetAliascolnames()), namedColumns(without(added, "")...)...)
		}
	}
	if s.GetLarg() != nil {
		return db.selectColumns(s.GetLarg(), with)
	}
	from := &fromList{aliases: map[string][]*column{}}
	for _, item := range s.GetFromClause() {
		from.star = append(from.star, db.fromColumns(item, with, from)...)
	}
	var columns []*column
	for i, expr := range first(s.GetValuesLists()).GetList().GetItems() {
		columns = append(columns, &column{name: "column" + strconv.Itoa(i+1), typ: db.typeOf(expr, from)})
	}
	for _, target := range s.GetTargetList() {
		if columns = append(columns, db.targetColumns(target.GetResTarget(), from)...); len(columns) > maxQueryColumns {
			return unknownColumns()
		}
	}
	return columns
}

func (db *database) targetColumns(target *pg.ResTarget, from *fromList) []*column {
	expr := target.GetVal()
	if ref := dottedName(expr.GetColumnRef().GetFields()); ref.base == "*" {
		return from.columnsOf(ref.schema)
	}
	if field := expr.GetAIndirection(); dottedName(field.GetIndirection()).base == "*" {
		if typ := db.typeOf(field.GetArg(), from); len(field.GetIndirection()) == 1 && typ != nil && typ.columns != nil {
			return typ.columns
		}
		return unknownColumns()
	}
	return []*column{{name: targetName(target), typ: db.typeOf(expr, from)}}
}

func (f *fromList) columnsOf(alias string) []*column {
	if alias == "" {
		return f.star
	}
	if columns, ok := f.aliases[alias]; ok {
		return columns
	}
	return unknownColumns()
}

// typeOf finds an expression's type where that is plain to see, and else returns nil.
func (db *database) typeOf(expr *pg.Node, from *fromList) *object {
	switch n := expr.GetNode().(type) {
	case *pg.Node_TypeCast:
		return db.findType(n.TypeCast.GetTypeName())
	case *pg.Node_CoalesceExpr:
		return db.typeOf(first(n.CoalesceExpr.GetArgs()), from)
	case *pg.Node_AArrayExpr:
		return db.typeOf(first(n.AArrayExpr.GetElements()), from)
	case *pg.Node_CaseExpr:
		return cmp.Or(db.typeOf(first(n.CaseExpr.GetArgs()).GetCaseWhen().GetResult(), from), db.typeOf(n.CaseExpr.GetDefresult(), from))
	case *pg.Node_FuncCall:
		if found := db.callees(n.FuncCall); len(found) == 1 {
			return found[0].routine.returns
		}
	case *pg.Node_ColumnRef:
		ref := dottedName(n.ColumnRef.GetFields())
		if col := (&object{columns: from.columnsOf(ref.schema)}).column(ref.base); col != nil {
			return col.typ
		}
	}
	return nil
}

// fromColumns returns the columns of one item after FROM, and adds its aliases to from.
func (db *database) fromColumns(item *pg.Node, with withQueries, from *fromList) []*column {
	columns, name := unknownColumns(), ""
	var alias *pg.Alias
	switch n := item.GetNode().(type) {
	case *pg.Node_RangeVar:
		alias, name = n.RangeVar.GetAlias(), n.RangeVar.GetRelname()
		var ok bool
		if columns, ok = with[name]; !ok || n.RangeVar.GetSchemaname() != "" {
			columns = db.model(relationName(n.RangeVar)).columns
		}
	case *pg.Node_RangeTableSample:
		return db.fromColumns(n.RangeTableSample.GetRelation(), with, from)
	case *pg.Node_RangeSubselect:
		alias, columns = n.RangeSubselect.GetAlias(), db.queryColumns(n.RangeSubselect.GetSubquery(), with)
	case *pg.Node_JoinExpr:
		alias = n.JoinExpr.GetAlias()
		columns = joined(n.JoinExpr, db.fromColumns(n.JoinExpr.GetLarg(), with, from), db.fromColumns(n.JoinExpr.GetRarg(), with, from))
	case *pg.Node_RangeFunction:
		alias, name = n.RangeFunction.GetAlias(), dottedName(functionOf(n.RangeFunction).GetFuncname()).base
		columns = db.functionColumns(n.RangeFunction, aliasOr(alias, name))
	}
	columns = renamed(columns, alias.GetColnames())
	from.aliases[aliasOr(alias, name)] = columns
	return columns
}

// joined puts the columns that the sides share first, once each.
func joined(join *pg.JoinExpr, left, right []*column) []*column {
	leftSide, rightSide := &object{columns: left}, &object{columns: right}
	shared := texts(join.GetUsingClause())
	for _, col := range left {
		if join.GetIsNatural() && rightSide.column(col.name) != nil {
			shared = append(shared, col.name)
		}
	}
	var columns []*column
	for _, name := range shared {
		columns = append(columns, cmp.Or(leftSide.column(name), &column{name: name}))
	}
	for _, col := range slices.Concat(left, right) {
		if !slices.Contains(shared, col.name) {
			columns = append(columns, col)
		}
	}
	return columns
}

// functionOf returns nil for ROWS FROM with several.
func functionOf(r *pg.RangeFunction) *pg.FuncCall {
	if len(r.GetFunctions()) != 1 {
		return nil
	}
	return first(r.GetFunctions()[0].GetList().GetItems()).GetFuncCall()
}

func (db *database) functionColumns(r *pg.RangeFunction, alias string) []*column {
	call := functionOf(r)
	columns := unknownColumns()
	switch name, found := dottedName(call.GetFuncname()).base, db.callees(call); {
	case len(r.GetColdeflist()) > 0:
		columns = nil
		for _, def := range r.GetColdeflist() {
			columns = append(columns, &column{name: def.GetColumnDef().GetColname(), typ: db.findType(def.GetColumnDef().GetTypeName())})
		}
	case len(found) == 1:
		columns = found[0].routine.resultColumns(alias)
	case name == "unnest":
		columns = slices.Repeat(namedColumns(alias), len(call.GetArgs()))
	case slices.Contains([]string{"generate_series", "generate_subscripts", "regexp_split_to_table", "string_to_table", "json_object_keys", "jsonb_object_keys"}, name):
		columns = namedColumns(alias)
	case strings.HasPrefix(name, "json_each"), strings.HasPrefix(name, "jsonb_each"):
		columns = namedColumns("key", "value")
	case strings.HasPrefix(name, "json_array_elements"), strings.HasPrefix(name, "jsonb_array_elements"):
		columns = namedColumns("value")
	}
	if r.GetOrdinality() {
		columns = slices.Concat(columns, namedColumns("ordinality"))
	}
	return columns
}

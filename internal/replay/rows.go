package replay

import (
	"maps"
	"strconv"

	pg "github.com/pganalyze/pg_query_go/v6"
)

// A table is the rows of a query over literals.
type table struct {
	names []string
	rows  [][]value
	sure  bool // else the rows only show what real ones would look like
}

func (t table) name(i int) string {
	if i < len(t.names) {
		return t.names[i]
	}
	return ""
}

// evalQuery evaluates a query as far as literals tell.
func evalQuery(s *pg.SelectStmt, vars variables) table {
	switch {
	case s == nil || s.GetWithClause() != nil || s.GetLimitCount() != nil || s.GetLimitOffset() != nil:
		return table{rows: [][]value{{unknown}}}
	case s.GetOp() == pg.SetOperation_SETOP_UNION:
		left, right := evalQuery(s.GetLarg(), vars), evalQuery(s.GetRarg(), vars)
		return table{left.names, append(left.rows, right.rows...), left.sure && right.sure}
	case s.GetLarg() != nil:
		return evalQuery(nil, vars)
	case len(s.GetValuesLists()) > 0:
		t := table{sure: true}
		for _, list := range s.GetValuesLists() {
			t.rows = append(t.rows, vars.evalAll(list.GetList().GetItems()))
		}
		for i := range t.rows[0] {
			t.names = append(t.names, "column"+strconv.Itoa(i+1))
		}
		return t
	}
	only := first(s.GetTargetList()).GetResTarget()
	if len(s.GetTargetList()) == 1 && s.GetWhereClause() == nil {
		if isStar(s.GetTargetList()[0]) && len(s.GetFromClause()) == 1 {
			t, _ := evalFrom(s.GetFromClause()[0], vars)
			return t
		}
		if t := evalSet(only.GetVal().GetFuncCall(), targetName(only), vars); t.sure && len(s.GetFromClause()) == 0 {
			return t
		}
	}
	inputs, sure := inputRows(s, vars)
	t := table{sure: sure}
	var exprs []*pg.Node
	for _, target := range s.GetTargetList() {
		t.names, exprs = append(t.names, targetName(target.GetResTarget())), append(exprs, target.GetResTarget().GetVal())
	}
	for _, input := range inputs {
		t.rows = append(t.rows, input.evalAll(exprs))
	}
	return t
}

// inputRows returns the variables that a query's expressions see, for each row.
func inputRows(s *pg.SelectStmt, vars variables) (rows []variables, sure bool) {
	rows, sure = []variables{vars}, s != nil
	for _, item := range s.GetFromClause() {
		t, alias := evalFrom(item, vars)
		if len(rows)*len(t.rows) > maxValueItems {
			return []variables{vars}, false
		}
		var crossed []variables
		for _, outer := range rows {
			for _, values := range t.rows {
				row := variables{}
				maps.Copy(row, outer)
				for i, v := range values {
					row[t.name(i)], row[alias+"."+t.name(i)] = v, v
				}
				crossed = append(crossed, row)
			}
		}
		rows, sure = crossed, sure && t.sure
	}
	if s.GetWhereClause() == nil {
		return rows, sure
	}
	var kept []variables
	for _, row := range rows {
		if condition := row.eval(s.GetWhereClause()); !condition.fails() {
			kept, sure = append(kept, row), sure && condition.isTrue()
		}
	}
	return kept, sure
}

func evalFrom(item *pg.Node, vars variables) (t table, name string) {
	alias := item.GetRangeSubselect().GetAlias()
	if function := item.GetRangeFunction(); function != nil {
		alias = function.GetAlias()
		call := functionOf(function)
		t = evalSet(call, aliasOr(alias, lastField(call.GetFuncname())), vars)
	} else {
		t = evalQuery(item.GetRangeSubselect().GetSubquery().GetSelectStmt(), vars)
	}
	names := texts(alias.GetColnames())
	t.names = append(names, t.names[min(len(names), len(t.names)):]...)
	return t, alias.GetAliasname()
}

// evalSet evaluates unnest and generate_series.
func evalSet(call *pg.FuncCall, column string, vars variables) table {
	var items []value
	sure := false
	switch name, args := lastField(call.GetFuncname()), call.GetArgs(); {
	case name == "unnest" && len(args) == 1:
		items, sure = vars.eval(args[0]).flattened()
	case name == "generate_series" && len(args) == 2:
		items, sure = series(vars.eval(args[0]), vars.eval(args[1]), intValue(1), false)
	}
	if !sure {
		items = []value{unknown}
	}
	return table{[]string{column}, oneEach(items), sure}
}

func oneEach(items []value) [][]value {
	rows := make([][]value, len(items))
	for i := range items {
		rows[i] = items[i : i+1]
	}
	return rows
}

func (v value) flattened() ([]value, bool) {
	if !v.nested() {
		return v.elements()
	}
	var items []value
	for _, row := range v.items {
		items = append(items, row.items...)
	}
	return items, true
}

func series(from, to, by value, reverse bool) (items []value, sure bool) {
	start, startOK := from.integer()
	end, endOK := to.integer()
	step, stepOK := by.integer()
	sign := 1
	if reverse {
		sign = -1
	}
	distance := (end - start) * sign
	if !startOK || !endOK || !stepOK || step < 1 || distance/step >= maxValueItems {
		return nil, false
	}
	for i := 0; i <= distance; i += step {
		items = append(items, intValue(start+sign*i))
	}
	return items, true
}

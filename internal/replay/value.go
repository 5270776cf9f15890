package replay

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
)

// A value that is larger than these counts as unknown.
const (
	maxValueBytes = 1 << 20
	maxValueItems = 10000
)

// A value is what an expression comes to, as far as literals tell.
type value struct {
	text  string // with a hole for each part that is unknown
	null  bool
	items []value // not nil for an array
}

var (
	unknown = value{text: hole}
	null    = value{null: true}
)

func textValue(text string) value {
	if len(text) > maxValueBytes {
		return unknown
	}
	return value{text: text}
}

func boolValue(b bool) value { return value{text: strconv.FormatBool(b)} }
func intValue(i int) value   { return value{text: strconv.Itoa(i)} }

func arrayOf(items []value) value {
	size := 0
	for _, item := range items {
		size += 1 + len(item.items)
	}
	if size > maxValueItems || slices.ContainsFunc(items, value.nested) {
		return unknown
	}
	return value{text: hole, items: append([]value{}, items...)}
}

// nested reports whether v is an array of arrays.
func (v value) nested() bool { return len(v.items) > 0 && v.items[0].items != nil }

func (v value) isTrue() bool  { return v.text == "true" || v.text == "t" }
func (v value) isFalse() bool { return v.text == "false" || v.text == "f" }

// fails reports whether a condition is sure not to hold.
func (v value) fails() bool { return v.null || v.isFalse() }

func (v value) isUnknown() bool { return hasHole(v.text) }

func (v value) equal(w value) bool {
	return v.text == w.text && v.null == w.null && slices.EqualFunc(v.items, w.items, value.equal)
}

func (v value) integer() (int, bool) {
	i, err := strconv.ParseInt(v.text, 10, 32)
	return int(i), err == nil
}

// elements reads an array, or the text of one such as {a,"b c"}.
func (v value) elements() ([]value, bool) {
	if v.items != nil || v.null {
		return v.items, true
	}
	rest, opened := strings.CutPrefix(strings.TrimSpace(v.text), "{")
	rest, closed := strings.CutSuffix(rest, "}")
	if !opened || !closed || v.isUnknown() || strings.ContainsAny(rest, `{}\`) {
		return nil, false
	}
	var items []value
	for rest = strings.TrimSpace(rest); rest != ""; rest = strings.TrimSpace(rest) {
		var item string
		if rest[0] == '"' {
			item, rest, _ = strings.Cut(rest[1:], `"`)
			_, rest, _ = strings.Cut(rest, ",")
		} else {
			item, rest, _ = strings.Cut(rest, ",")
			item = strings.TrimSpace(item)
		}
		items = append(items, textValue(item))
	}
	return items, true
}

// variables holds values by name. A record's fields are under "record.field".
type variables map[string]value

func (vars variables) forget(name string) {
	maps.DeleteFunc(vars, func(key string, _ value) bool { return key == name || strings.HasPrefix(key, name+".") })
}

func (vars variables) get(name string) value {
	if v, ok := vars[name]; ok {
		return v
	}
	return unknown
}

func (vars variables) evalAll(exprs []*pg.Node) []value {
	values := make([]value, len(exprs))
	for i, expr := range exprs {
		values[i] = vars.eval(expr)
	}
	return values
}

func (vars variables) eval(expr *pg.Node) value {
	switch n := expr.GetNode().(type) {
	case *pg.Node_AConst:
		return constant(n.AConst)
	case *pg.Node_ColumnRef:
		return vars.get(dottedName(n.ColumnRef.GetFields()).String())
	case *pg.Node_ParamRef:
		return vars.get("$" + strconv.Itoa(int(n.ParamRef.GetNumber())))
	case *pg.Node_TypeCast:
		return vars.eval(n.TypeCast.GetArg())
	case *pg.Node_AArrayExpr:
		return arrayOf(vars.evalAll(n.AArrayExpr.GetElements()))
	case *pg.Node_AIndirection:
		return vars.subscript(n.AIndirection)
	case *pg.Node_FuncCall:
		if !n.FuncCall.GetFuncVariadic() {
			return builtin(dottedName(n.FuncCall.GetFuncname()).base, vars.evalAll(n.FuncCall.GetArgs()))
		}
	case *pg.Node_AExpr:
		if n.AExpr.GetKind() == pg.A_Expr_Kind_AEXPR_OP {
			return operate(lastField(n.AExpr.GetName()), vars.eval(n.AExpr.GetLexpr()), vars.eval(n.AExpr.GetRexpr()))
		}
	case *pg.Node_BoolExpr:
		return logic(n.BoolExpr.GetBoolop(), vars.evalAll(n.BoolExpr.GetArgs()))
	case *pg.Node_NullTest:
		if v := vars.eval(n.NullTest.GetArg()); !v.isUnknown() {
			return boolValue(v.null == (n.NullTest.GetNulltesttype() == pg.NullTestType_IS_NULL))
		}
	case *pg.Node_CoalesceExpr:
		for _, v := range vars.evalAll(n.CoalesceExpr.GetArgs()) {
			if !v.null {
				return v
			}
		}
		return null
	}
	return unknown
}

func constant(c *pg.A_Const) value {
	switch {
	case c.GetIsnull():
		return null
	case c.GetSval() != nil:
		return textValue(c.GetSval().GetSval())
	case c.GetIval() != nil:
		return intValue(int(c.GetIval().GetIval()))
	case c.GetBoolval() != nil:
		return boolValue(c.GetBoolval().GetBoolval())
	}
	return unknown
}

func (vars variables) subscript(n *pg.A_Indirection) value {
	v := vars.eval(n.GetArg())
	for _, node := range n.GetIndirection() {
		items, isArray := v.elements()
		i, ok := vars.eval(node.GetAIndices().GetUidx()).integer()
		if !isArray || !ok || node.GetAIndices().GetIsSlice() || i < 1 || i > len(items) {
			return unknown
		}
		v = items[i-1]
	}
	return v
}

func operate(operator string, a, b value) value {
	x, aIsInteger := a.integer()
	y, bIsInteger := b.integer()
	switch {
	case operator == "||" && a.items != nil && b.items != nil:
		return arrayOf(slices.Concat(a.items, b.items))
	case a.items != nil || b.items != nil:
	case operator == "||" && strings.HasPrefix(a.text, "{"): // text, an array or JSON
	case operator == "||" && !a.null && !b.null:
		return textValue(a.text + b.text)
	case a.null || b.null || a.isUnknown() || b.isUnknown():
	case operator == "=" || operator == "<>":
		return boolValue((a.text == b.text) == (operator == "="))
	case !aIsInteger || !bIsInteger:
	case operator == "+":
		return intValue(x + y)
	case operator == "-":
		return intValue(x - y)
	case operator == "*":
		return intValue(x * y)
	case operator == "<" || operator == ">=":
		return boolValue((x < y) == (operator == "<"))
	case operator == ">" || operator == "<=":
		return boolValue((x > y) == (operator == ">"))
	}
	return unknown
}

func logic(operator pg.BoolExprType, args []value) value {
	anyTrue, anyFalse := slices.ContainsFunc(args, value.isTrue), slices.ContainsFunc(args, value.isFalse)
	open := slices.ContainsFunc(args, func(v value) bool { return !v.isTrue() && !v.isFalse() })
	switch {
	case operator == pg.BoolExprType_AND_EXPR && (anyFalse || !open):
		return boolValue(!anyFalse)
	case operator == pg.BoolExprType_OR_EXPR && (anyTrue || !open):
		return boolValue(anyTrue)
	case operator == pg.BoolExprType_NOT_EXPR && !open:
		return boolValue(anyFalse)
	}
	return unknown
}

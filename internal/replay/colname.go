package replay

import (
	"cmp"
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
)

func targetName(target *pg.ResTarget) string {
	name, _ := impliedName(target.GetVal())
	return cmp.Or(target.GetName(), name, "?column?")
}

// impliedName is the name that PostgreSQL gives an expression with no AS. A name
// that is not firm yields to that of a cast around it.
func impliedName(expr *pg.Node) (name string, firm bool) {
	switch n := expr.GetNode().(type) {
	case *pg.Node_ColumnRef:
		name = lastField(n.ColumnRef.GetFields())
	case *pg.Node_AIndirection:
		if name = lastField(n.AIndirection.GetIndirection()); name == "" {
			return impliedName(n.AIndirection.GetArg())
		}
	case *pg.Node_CollateClause:
		return impliedName(n.CollateClause.GetArg())
	case *pg.Node_TypeCast:
		if name, firm = impliedName(n.TypeCast.GetArg()); !firm {
			return lastField(n.TypeCast.GetTypeName().GetNames()), false
		}
	case *pg.Node_CaseExpr:
		if name, firm = impliedName(n.CaseExpr.GetDefresult()); !firm {
			return "case", false
		}
	case *pg.Node_SubLink:
		name = subqueryName(n.SubLink)
	case *pg.Node_FuncCall:
		name = lastField(n.FuncCall.GetFuncname())
	case *pg.Node_AExpr:
		if n.AExpr.GetKind() == pg.A_Expr_Kind_AEXPR_NULLIF {
			name = "nullif"
		}
	case *pg.Node_MinMaxExpr:
		name = keywordOf(n.MinMaxExpr.GetOp().String(), "IS_", "")
	case *pg.Node_SqlvalueFunction:
		name = keywordOf(n.SqlvalueFunction.GetOp().String(), "SVFOP_", "_N")
	case *pg.Node_XmlExpr:
		if n.XmlExpr.GetOp() != pg.XmlExprOp_IS_DOCUMENT {
			name = keywordOf(n.XmlExpr.GetOp().String(), "IS_", "")
		}
	case *pg.Node_JsonFuncExpr:
		name = keywordOf(n.JsonFuncExpr.GetOp().String(), "", "_OP")
	default:
		name = fixedName(expr)
	}
	return name, name != ""
}

func fixedName(expr *pg.Node) string {
	switch expr.GetNode().(type) {
	case *pg.Node_AArrayExpr:
		return "array"
	case *pg.Node_RowExpr:
		return "row"
	case *pg.Node_CoalesceExpr:
		return "coalesce"
	case *pg.Node_GroupingFunc:
		return "grouping"
	case *pg.Node_XmlSerialize:
		return "xmlserialize"
	case *pg.Node_JsonParseExpr:
		return "json"
	case *pg.Node_JsonScalarExpr:
		return "json_scalar"
	case *pg.Node_JsonSerializeExpr:
		return "json_serialize"
	case *pg.Node_JsonObjectConstructor:
		return "json_object"
	case *pg.Node_JsonArrayConstructor, *pg.Node_JsonArrayQueryConstructor:
		return "json_array"
	case *pg.Node_JsonObjectAgg:
		return "json_objectagg"
	case *pg.Node_JsonArrayAgg:
		return "json_arrayagg"
	}
	return ""
}

func subqueryName(link *pg.SubLink) string {
	switch link.GetSubLinkType() {
	case pg.SubLinkType_EXISTS_SUBLINK:
		return "exists"
	case pg.SubLinkType_ARRAY_SUBLINK:
		return "array"
	case pg.SubLinkType_EXPR_SUBLINK:
		target := first(leftmost(link.GetSubselect().GetSelectStmt()).GetTargetList()).GetResTarget()
		if target == nil {
			return "column1"
		} else if dottedName(target.GetVal().GetColumnRef().GetFields()).base == "*" {
			return hole
		}
		return targetName(target)
	}
	return ""
}

// lastField looks past stars and subscripts.
func lastField(fields []*pg.Node) string {
	for _, field := range slices.Backward(fields) {
		if field.GetString_() != nil {
			return field.GetString_().GetSval()
		}
	}
	return ""
}

func keywordOf(constant, prefix, suffix string) string {
	return strings.ToLower(strings.TrimSuffix(strings.TrimPrefix(constant, prefix), suffix))
}

package replay

import (
	"fmt"
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
)

const dynamicReason = "SQL that is put together at run time may change tables or columns"

// A database is a catalog, the session that is using it, and the result so far.
type database struct {
	catalog
	session
	defaultPath []string
	foreignType object // stands for each type that is neither built in nor made by the scripts
	scriptName  string
	result      Result
	reported    map[Unresolved]bool

	refusals int       // statements that PostgreSQL would have refused
	guards   int       // open conditions whose outcome is unknown
	callers  []*object // routines being run
	nesting  int       // of bodies and EXECUTE
	steps    int       // taken for the current top-level statement
}

func newDatabase() *database {
	return &database{
		catalog: catalog{
			schemas:    map[string]bool{"public": true},
			extensions: map[string]bool{},
			named:      map[name]*object{},
			routines:   map[string][]*object{},
		},
		defaultPath: []string{"public"},
		result:      Result{Tables: map[string][]string{}},
		reported:    map[Unresolved]bool{},
	}
}

func (db *database) runScript(name string, statements []*statement) {
	db.script++
	db.scriptName = name
	db.connect()
	for _, st := range statements {
		db.line, db.steps = st.line, 0
		db.run(st, nil)
	}
	db.connect()
	for _, d := range db.departures {
		if removal, ok := d.settle(); ok {
			removal.Script = name
			db.result.Removals = append(db.result.Removals, removal)
		}
	}
	db.departures, db.undo = nil, nil
}

func (db *database) finish() *Result {
	for _, o := range db.where((*object).isBaseTable) {
		names := make([]string, 0, len(o.columns))
		for _, col := range o.columns {
			if !hasHole(col.name) {
				names = append(names, col.name)
			}
		}
		slices.Sort(names)
		db.result.Tables[o.String()] = names
	}
	for _, o := range db.where(func(o *object) bool { return o.kind == viewKind }) {
		db.result.Views = append(db.result.Views, o.String())
	}
	slices.Sort(db.result.Views)
	return &db.result
}

func (db *database) unresolved(format string, args ...any) {
	reason := strings.ReplaceAll(fmt.Sprintf(format, args...), hole, "…")
	if len(db.callers) > 0 {
		reason = fmt.Sprintf("in %s(): %s", db.callers[len(db.callers)-1].base, reason)
	}
	if u := (Unresolved{db.scriptName, db.line, reason}); !db.reported[u] {
		db.reported[u] = true
		db.result.Unresolved = append(db.result.Unresolved, u)
	}
}

// known reports whether the names have no holes, and records it if they do.
func (db *database) known(names ...string) bool {
	if slices.ContainsFunc(names, hasHole) {
		db.unresolved("the name of what this changes is known only at run time")
		return false
	}
	return true
}

func (db *database) run(st *statement, vars variables) {
	switch {
	case st.problem != "":
		db.unresolved("%s", st.problem)
		return
	case st.role == reconnect:
		db.connect()
	case st.role == data && !db.anyMatters(st.calls):
		return
	case st.role == data && st.trees == nil:
		if f := st.read(true); f != nil {
			db.unresolved("this calls a function that may change tables, and cannot be read: %s", f.brief())
		}
	}
	for _, tree := range st.trees {
		if st.role == generator {
			db.executeResults(tree.GetStmt().GetSelectStmt())
		} else {
			db.apply(st, tree.GetStmt(), vars)
		}
	}
}

func (db *database) apply(st *statement, node *pg.Node, vars variables) {
	switch n := node.GetNode().(type) {
	case *pg.Node_CreateStmt:
		db.createTable(n.CreateStmt, tableKind)
	case *pg.Node_CreateForeignTableStmt:
		db.createTable(n.CreateForeignTableStmt.GetBaseStmt(), foreignTableKind)
	case *pg.Node_CreateTableAsStmt:
		db.createTableAs(n.CreateTableAsStmt)
	case *pg.Node_ViewStmt:
		db.createView(n.ViewStmt.GetView(), n.ViewStmt.GetAliases(), n.ViewStmt.GetQuery(), n.ViewStmt.GetReplace())
	case *pg.Node_CreateSchemaStmt:
		db.createSchema(st, n.CreateSchemaStmt)
	case *pg.Node_CompositeTypeStmt, *pg.Node_CreateEnumStmt, *pg.Node_CreateDomainStmt, *pg.Node_CreateRangeStmt, *pg.Node_DefineStmt:
		db.createType(node)
	case *pg.Node_CreateExtensionStmt:
		db.createExtension(n.CreateExtensionStmt)
	case *pg.Node_CreateFunctionStmt:
		db.createRoutine(st, n.CreateFunctionStmt)
	case *pg.Node_AlterTableStmt:
		db.alterTable(n.AlterTableStmt)
	case *pg.Node_RenameStmt:
		db.rename(n.RenameStmt)
	case *pg.Node_AlterObjectSchemaStmt:
		db.setSchema(n.AlterObjectSchemaStmt)
	case *pg.Node_DropStmt:
		db.dropObjects(n.DropStmt)
	case *pg.Node_DropOwnedStmt:
		db.unresolved("DROP OWNED drops a role's tables, and owners are not followed")
	case *pg.Node_TransactionStmt:
		db.transact(n.TransactionStmt)
	case *pg.Node_VariableSetStmt:
		db.setVariable(n.VariableSetStmt)
	case *pg.Node_AlterDatabaseSetStmt:
		db.setDefault(n.AlterDatabaseSetStmt.GetSetstmt())
	case *pg.Node_AlterRoleSetStmt:
		if n.AlterRoleSetStmt.GetRole().GetRolename() == "" { // the current role, or all
			db.setDefault(n.AlterRoleSetStmt.GetSetstmt())
		}
	case *pg.Node_DiscardStmt:
		db.discard(n.DiscardStmt.GetTarget())
	case *pg.Node_DoStmt:
		db.runDo(st, n.DoStmt)
	case *pg.Node_CallStmt:
		db.callProcedure(n.CallStmt.GetFunccall(), vars)
	case *pg.Node_ExplainStmt:
		if analyze := option(n.ExplainStmt.GetOptions(), "analyze"); analyze != nil &&
			!slices.Contains([]string{"false", "off"}, analyze.GetArg().GetString_().GetSval()) {
			db.apply(st, n.ExplainStmt.GetQuery(), vars)
		}
	case *pg.Node_SelectStmt, *pg.Node_InsertStmt, *pg.Node_UpdateStmt, *pg.Node_DeleteStmt, *pg.Node_MergeStmt:
		if into := leftmost(node.GetSelectStmt()).GetIntoClause(); into != nil {
			db.createTableAs(&pg.CreateTableAsStmt{Into: into, Query: node})
		}
		db.runCalls(node, vars)
	}
}

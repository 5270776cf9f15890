package replay

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/proto"
)

// extensionChangers are functions of well-known extensions that change tables.
var extensionChangers = []string{
	"addgeometrycolumn", "addtopogeometrycolumn", "dropgeometrycolumn", "dropgeometrytable", // PostGIS
	"create_parent", "create_partition", "create_sub_parent", "run_maintenance", "undo_partition", // pg_partman
	"create_time_partitions", "dblink_exec", "replicate_ddl_command",
}

// A routine is what a function, a procedure or a DO block runs.
type routine struct {
	parameters []*pg.FunctionParameter
	signature  string
	returns    *object
	isRecord   bool
	path       []string // its own search path, or nil
	body       *body
}

func isInput(p *pg.FunctionParameter) bool {
	return p.GetMode() != pg.FunctionParameterMode_FUNC_PARAM_OUT && p.GetMode() != pg.FunctionParameterMode_FUNC_PARAM_TABLE
}

func isOutput(p *pg.FunctionParameter) bool {
	return !isInput(p) || p.GetMode() == pg.FunctionParameterMode_FUNC_PARAM_INOUT
}

func signatureOf(parameters []*pg.Node) string {
	var b strings.Builder
	for _, node := range parameters {
		if p := node.GetFunctionParameter(); isInput(p) {
			b.WriteString(dottedName(p.GetArgType().GetNames()).base)
			b.WriteString(strings.Repeat("[]", min(len(p.GetArgType().GetArrayBounds()), 1)) + ",")
		}
	}
	return b.String()
}

func (db *database) createRoutine(st *statement, stmt *pg.CreateFunctionStmt) {
	options := stmt.GetOptions()
	r := &routine{
		signature: signatureOf(stmt.GetParameters()),
		returns:   db.findType(stmt.GetReturnType()),
		isRecord:  dottedName(stmt.GetReturnType().GetNames()).base == "record",
		body: &body{
			language: cmp.Or(option(options, "language").GetArg().GetString_().GetSval(), "sql"),
			source:   first(option(options, "as").GetArg().GetList().GetItems()).GetString_().GetSval(),
		},
	}
	if stmt.GetSqlBody() != nil { // such a body can hold no DDL, only calls
		r.body.atomic, r.body.calls = stmt.GetSqlBody(), st.calls
	}
	needs := []*object{r.returns}
	for _, node := range stmt.GetParameters() {
		r.parameters = append(r.parameters, node.GetFunctionParameter())
		needs = append(needs, db.findType(node.GetFunctionParameter().GetArgType()))
	}
	for _, o := range options {
		if path, ok := db.pathIn(o.GetDefElem().GetArg().GetVariableSetStmt(), nil); ok {
			r.path = path
		}
	}
	n := db.place(dottedName(stmt.GetFuncname()))
	for _, o := range db.routinesNamed(n) {
		if o.routine.signature == r.signature {
			set(&db.catalog, &o.routine, r)
			return
		}
	}
	db.add(&object{name: n, kind: routineKind, routine: r, needs: without(needs, nil)}, false)
}

func (r *routine) resultColumns(alias string) []*column {
	var outputs []string
	for _, p := range r.parameters {
		if isOutput(p) {
			outputs = append(outputs, cmp.Or(p.GetName(), "column"+strconv.Itoa(len(outputs)+1)))
		}
	}
	switch {
	case r.returns != nil && r.returns.columns != nil:
		return r.returns.columns
	case len(outputs) > 0:
		return namedColumns(outputs...)
	case r.isRecord:
		return unknownColumns()
	}
	return []*column{{name: alias, typ: r.returns}}
}

// routinesNamed lists the overloads that are in sight.
func (db *database) routinesNamed(n name) []*object {
	var found []*object
	for _, schema := range db.searched(n) {
		for _, o := range db.routines[n.base] {
			hidden := slices.ContainsFunc(found, func(f *object) bool { return f.routine.signature == o.routine.signature })
			if o.live && o.name == (name{schema, n.base}) && !hidden {
				found = append(found, o)
			}
		}
	}
	return found
}

func (db *database) findRoutine(spec *pg.ObjectWithArgs) *object {
	for _, o := range db.routinesNamed(dottedName(spec.GetObjname())) {
		if spec.GetArgsUnspecified() || o.routine.signature == signatureOf(spec.GetObjfuncargs()) {
			return o
		}
	}
	return nil
}

// callees lists the routines that a call may mean, going by its number of arguments.
func (db *database) callees(call *pg.FuncCall) []*object {
	found := db.routinesNamed(dottedName(call.GetFuncname()))
	if len(found) < 2 {
		return found
	}
	return slices.DeleteFunc(found, func(o *object) bool {
		least, most := 0, 0
		for _, p := range o.routine.parameters {
			if p.GetMode() == pg.FunctionParameterMode_FUNC_PARAM_VARIADIC {
				most += len(call.GetArgs())
			} else if isInput(p) {
				most++
			}
			if isInput(p) && p.GetDefexpr() == nil {
				least++
			}
		}
		return len(call.GetArgs()) < least || len(call.GetArgs()) > most
	})
}

// anyMatters reports whether calling a function of one of these names could change
// a table or the search path. It errs towards yes.
func (db *database) anyMatters(names []string) bool {
	var seen []*object
	for queue := slices.Clip(names); len(queue) > 0; queue = queue[1:] {
		if queue[0] == "set_config" || slices.Contains(extensionChangers, queue[0]) {
			return true
		}
		for _, o := range db.routines[queue[0]] {
			if o.live && !slices.Contains(seen, o) {
				b := o.routine.body.skimmed()
				if b.changes {
					return true
				}
				seen, queue = append(seen, o), append(queue, b.calls...)
			}
		}
	}
	return false
}

// runCalls runs the functions that a query calls, once for each row if those are known.
func (db *database) runCalls(query *pg.Node, vars variables) {
	var calls []*pg.FuncCall
	walk(query, func(m proto.Message) {
		if call, ok := m.(*pg.FuncCall); ok && db.anyMatters([]string{dottedName(call.GetFuncname()).base}) {
			calls = append(calls, call)
		}
	})
	if len(calls) == 0 {
		return
	}
	rows, _ := inputRows(query.GetSelectStmt(), vars)
	for _, row := range rows {
		for _, call := range calls {
			db.call(call, row, false)
		}
	}
}

func (db *database) callProcedure(call *pg.FuncCall, vars variables) {
	n := dottedName(call.GetFuncname())
	found := db.callees(call)
	if len(found) == 0 {
		db.unresolved("this calls %s, which no earlier statement created", n)
		return
	}
	db.call(call, vars, true)
	for i, p := range found[0].routine.parameters {
		if isOutput(p) && i < len(call.GetArgs()) {
			vars.forget(lastField(call.GetArgs()[i].GetColumnRef().GetFields()))
		}
	}
}

func (db *database) call(call *pg.FuncCall, vars variables, procedure bool) {
	switch n, found := dottedName(call.GetFuncname()), db.callees(call); {
	case len(found) == 1:
		db.enter(found[0], found[0].routine.bind(call, vars, procedure))
	case len(found) == 0 && n.base == "set_config":
		db.setConfig(vars.evalAll(call.GetArgs()))
	case db.anyMatters([]string{n.base}):
		db.unresolved("%s() may change tables or columns, and which code it runs cannot be told", n)
	}
}

func (db *database) enter(o *object, arguments variables) {
	db.callers = append(db.callers, o)
	if path := db.path; o.routine.path != nil {
		db.setPath(o.routine.path, true)
		defer db.setPath(path, true)
	}
	db.runBody(o.routine.body, arguments)
	db.callers = db.callers[:len(db.callers)-1]
}

// bind gives each parameter its value, by name and by number.
func (r *routine) bind(call *pg.FuncCall, caller variables, procedure bool) variables {
	var positional []value
	named := map[string]value{}
	for _, arg := range call.GetArgs() {
		if n := arg.GetNamedArgExpr(); n != nil {
			named[n.GetName()] = caller.eval(n.GetArg())
		} else {
			positional = append(positional, caller.eval(arg))
		}
	}
	bound := variables{}
	for i, p := range r.parameters {
		v, given := named[p.GetName()]
		switch {
		case given:
		case !isInput(p) && !procedure:
			v = null
		case len(positional) == 0:
			v = variables{}.eval(p.GetDefexpr())
		case p.GetMode() == pg.FunctionParameterMode_FUNC_PARAM_VARIADIC && !call.GetFuncVariadic():
			v = arrayOf(positional)
		default:
			v, positional = positional[0], positional[1:]
		}
		bound[p.GetName()], bound["$"+strconv.Itoa(i+1)] = v, v
	}
	return bound
}

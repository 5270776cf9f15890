package syntax

// outlineQueries capture a definition as @def with its @name, and a callee's name as @call.
var outlineQueries = map[string]struct{ definitions, calls string }{
	"go": {
		`[(function_declaration name: (_) @name) (method_declaration name: (_) @name)] @def
		(var_spec name: (_) @name value: (expression_list (func_literal))) @def
		(short_var_declaration left: (expression_list . (identifier) @name) right: (expression_list . (func_literal))) @def`,
		`(call_expression function: [(identifier) @call (selector_expression field: (_) @call)])`,
	},
	"javascript": {scriptDefinitions + `(field_definition property: (_) @name value: (arrow_function)) @def`, scriptCalls + elementCalls},
	"typescript": {scriptDefinitions + classFields, scriptCalls},
	"tsx":        {scriptDefinitions + classFields, scriptCalls + elementCalls},
	"python": {
		`(function_definition name: (_) @name) @def`,
		`(call function: [(identifier) @call (attribute attribute: (_) @call)])`,
	},
	"ruby": {`[(method name: (_) @name) (singleton_method name: (_) @name)] @def`, `(call method: (_) @call)`},
	"rust": {
		`(function_item name: (_) @name) @def`,
		`(call_expression function: [(identifier) @call (field_expression field: (_) @call) (scoped_identifier name: (_) @call)])`,
	},
	"java": {`(method_declaration name: (_) @name body: (_)) @def`, `(method_invocation name: (_) @call)`},
	"c": {
		`(function_definition declarator: [(function_declarator declarator: (_) @name)
			(pointer_declarator declarator: (function_declarator declarator: (_) @name))]) @def`,
		`(call_expression function: (identifier) @call)`,
	},
}

const (
	scriptDefinitions = `[(function_declaration name: (_) @name) (generator_function_declaration name: (_) @name)
		(method_definition name: (_) @name)] @def
		(variable_declarator name: (identifier) @name value: [(arrow_function) (function_expression)]) @def
		(pair key: (property_identifier) @name value: [(arrow_function) (function_expression)]) @def
		(assignment_expression left: (member_expression property: (_) @name) right: [(arrow_function) (function_expression)]) @def
		`
	classFields = `(public_field_definition name: (_) @name value: (arrow_function)) @def`
	scriptCalls = `(call_expression function: [(identifier) @call (member_expression property: (_) @call)])
		(new_expression constructor: [(identifier) @call (member_expression property: (_) @call)])`
	elementCalls = `[(jsx_opening_element name: (identifier) @call) (jsx_self_closing_element name: (identifier) @call)]`
)

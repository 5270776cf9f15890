package replay

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
)

// builtinTypes are the common ones that the parser leaves unqualified. They hide
// any table or type of the same name.
var builtinTypes = strings.Fields(`bigserial bool box bpchar bytea char cidr circle date datemultirange daterange
	float4 float8 inet int2 int4 int4multirange int4range int8 int8multirange int8range interval json jsonb jsonpath
	line lseg macaddr macaddr8 money name numeric nummultirange numrange oid path pg_lsn point polygon regclass
	serial serial2 serial4 serial8 smallserial text time timestamp timestamptz timetz tsmultirange tsquery tsrange
	tstzmultirange tstzrange tsvector uuid varbit varchar xid xid8 xml`)

// extensionTypes holds well-known extensions, and the types that each makes.
var extensionTypes = map[string]string{
	"btree_gin": "", "btree_gist": "", "fuzzystrmatch": "", "moddatetime": "", "pg_stat_statements": "",
	"pg_trgm": "", "pgcrypto": "", "plpgsql": "", "tablefunc": "", "unaccent": "", "uuid-ossp": "",
	"citext":        "citext",
	"cube":          "cube",
	"earthdistance": "earth",
	"hstore":        "hstore",
	"intarray":      "query_int",
	"isn":           "ean13 isbn isbn13 ismn ismn13 issn issn13 upc",
	"lo":            "lo",
	"ltree":         "ltree lquery ltxtquery",
	"postgis":       "geometry geography box2d box3d",
	"seg":           "seg",
	"vector":        "vector halfvec sparsevec",
}

// findType returns nil for a built-in type. An array stands or falls with its element.
func (db *database) findType(t *pg.TypeName) *object {
	n := dottedName(t.GetNames())
	if t == nil || n.schema == "pg_catalog" || n.schema == "" && slices.Contains(builtinTypes, n.base) {
		return nil
	}
	if o := db.find(n); o != nil {
		return o
	}
	return &db.foreignType
}

func (db *database) createType(node *pg.Node) {
	o := &object{kind: scalarKind}
	var base *pg.TypeName
	switch n := node.GetNode().(type) {
	case *pg.Node_CompositeTypeStmt:
		db.createTable(&pg.CreateStmt{Relation: n.CompositeTypeStmt.GetTypevar(), TableElts: n.CompositeTypeStmt.GetColdeflist()}, compositeKind)
		return
	case *pg.Node_CreateEnumStmt:
		o.name = dottedName(n.CreateEnumStmt.GetTypeName())
	case *pg.Node_CreateDomainStmt:
		o.name, base = dottedName(n.CreateDomainStmt.GetDomainname()), n.CreateDomainStmt.GetTypeName()
	case *pg.Node_CreateRangeStmt:
		o.name, base = dottedName(n.CreateRangeStmt.GetTypeName()), option(n.CreateRangeStmt.GetParams(), "subtype").GetArg().GetTypeName()
	case *pg.Node_DefineStmt:
		o.name = dottedName(n.DefineStmt.GetDefnames())
	}
	o.needs = without([]*object{db.findType(base)}, nil)
	db.add(o, false)
}

func (db *database) createExtension(stmt *pg.CreateExtensionStmt) {
	extension := stmt.GetExtname()
	if db.extensions[extension] {
		return
	}
	put(&db.catalog, db.extensions, extension, true)
	schema := option(stmt.GetOptions(), "schema").GetArg().GetString_().GetSval()
	for base := range strings.FieldsSeq(extensionTypes[extension]) {
		db.add(&object{name: name{schema, base}, kind: scalarKind, extension: extension}, true)
	}
}

func (db *database) members(extension string) []*object {
	return db.where(func(o *object) bool { return o.extension == extension })
}

func (db *database) dropExtension(extension string, cascade bool) {
	types, wellKnown := extensionTypes[extension]
	if cascade && (!wellKnown || types != "" && !db.extensions[extension]) {
		db.warnOfForeignTypes("extension " + extension)
	}
	put(&db.catalog, db.extensions, extension, false)
	db.dropAll(db.members(extension), cascade)
}

// warnOfForeignTypes is for a cascade from something that the scripts do not describe.
func (db *database) warnOfForeignTypes(dropped string) {
	for _, o := range db.foreignType.users {
		for _, col := range o.columns {
			if o.live && o.isBaseTable() && col.typ == &db.foreignType {
				db.unresolved("dropping %s may drop columns whose type no script defines, such as %s.%s", dropped, o, col.name)
				return
			}
		}
	}
}

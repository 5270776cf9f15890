package replay

import (
	pg "github.com/pganalyze/pg_query_go/v6"
)

func (db *database) dropObjects(stmt *pg.DropStmt) {
	cascade := stmt.GetBehavior() == pg.DropBehavior_DROP_CASCADE
	var doomed []*object // all are looked up before any goes
	for _, node := range stmt.GetObjects() {
		n := objectName(node)
		var o *object
		switch stmt.GetRemoveType() {
		case pg.ObjectType_OBJECT_TABLE:
			if o = db.target(n, stmt.GetMissingOk()); o != nil && o.kind != tableKind {
				o = nil
			}
		case pg.ObjectType_OBJECT_VIEW, pg.ObjectType_OBJECT_MATVIEW, pg.ObjectType_OBJECT_FOREIGN_TABLE:
			if o = db.findRelation(n); o != nil && o.kind == tableKind {
				o = nil
			}
		case pg.ObjectType_OBJECT_TYPE, pg.ObjectType_OBJECT_DOMAIN:
			o = db.find(n)
			if o != nil && o.kind != scalarKind && o.kind != compositeKind {
				o = nil
			} else if o == nil && cascade && db.known(n.schema, n.base) {
				db.warnOfForeignTypes("type " + n.String())
			}
		case pg.ObjectType_OBJECT_FUNCTION, pg.ObjectType_OBJECT_PROCEDURE, pg.ObjectType_OBJECT_ROUTINE:
			o = db.findRoutine(node.GetObjectWithArgs())
		case pg.ObjectType_OBJECT_SCHEMA:
			doomed = append(doomed, db.dropSchema(n.base, cascade)...)
		case pg.ObjectType_OBJECT_EXTENSION:
			db.dropExtension(n.base, cascade)
		default:
			if cascade {
				db.unresolved("CASCADE may drop tables or columns that depend on this, which is not followed")
			}
		}
		if o != nil {
			doomed = append(doomed, o)
		}
	}
	db.dropAll(doomed, cascade)
}

// dropSchema returns the objects that go with it.
func (db *database) dropSchema(schema string, cascade bool) []*object {
	if cascade && !db.known(schema) {
		return nil
	}
	contents := db.inSchema(schema)
	if len(contents) > 0 && !cascade {
		db.refusals++
		return nil
	}
	put(&db.catalog, db.schemas, schema, false)
	for _, o := range contents {
		if o.extension != "" {
			put(&db.catalog, db.extensions, o.extension, false)
		}
	}
	return contents
}

func (db *database) dropAll(objects []*object, cascade bool) {
	for _, o := range objects {
		db.drop(o, cascade)
	}
}

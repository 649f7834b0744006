/** The catalog: schemas, the definitions of tables and views, and name resolution for a session. */
@NullMarked
package dev.tenon.catalog;

import org.jspecify.annotations.NullMarked;

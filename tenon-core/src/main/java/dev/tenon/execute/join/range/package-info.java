/** The sorted index that a join searches by inequalities, alone or within equal keys. */
@NullMarked
package dev.tenon.execute.join.range;

import org.jspecify.annotations.NullMarked;

/** Runs the tasks of {@link dev.tenon.cluster} on Spark. Only {@link dev.tenon.spark.TenonOnSpark} is for users. */
@NullMarked
package dev.tenon.spark;

import org.jspecify.annotations.NullMarked;

/** ADVISE and COMPARE JOINS: runs a query, finds what slows it or makes its answer doubtful, and tries the remedies. */
@NullMarked
package dev.tenon.advice;

import org.jspecify.annotations.NullMarked;

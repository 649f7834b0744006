/**
 * The Java API, which takes each statement through parsing, binding, optimizing and execution.
 *
 * <pre>{@code
 * try (Database database = Database.open();
 *         Result result = database.openSession().execute("SELECT name FROM 'people.csv' WHERE age > ?", 30)) {
 *     while (result.next()) {
 *         System.out.println(result.getString(0));
 *     }
 * }
 * }</pre>
 */
@NullMarked
package dev.tenon.session;

import org.jspecify.annotations.NullMarked;

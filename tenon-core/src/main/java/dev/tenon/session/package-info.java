/**
 * The Java API, which takes each statement through parsing, binding, optimizing and execution.
 *
 * <pre>{@code
 * record Person(String name, int age) {}
 * try (Database database = Database.open()) {
 *     database.openSession()
 *             .query(Person.class, "FROM 'people.csv' WHERE age > ?", 30)
 *             .forEach(System.out::println);
 * }
 * }</pre>
 */
@NullMarked
package dev.tenon.session;

import org.jspecify.annotations.NullMarked;

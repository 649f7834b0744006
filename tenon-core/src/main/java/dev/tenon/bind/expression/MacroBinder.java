package dev.tenon.bind.expression;

import static java.util.Objects.requireNonNull;

import dev.tenon.bind.query.QueryBinder;
import dev.tenon.bind.scope.BindErrors;
import dev.tenon.bind.scope.BoundQuery;
import dev.tenon.bind.scope.Scope;
import dev.tenon.catalog.Catalog;
import dev.tenon.catalog.Macro;
import dev.tenon.catalog.QualifiedName;
import dev.tenon.catalog.Relation;
import dev.tenon.catalog.SessionCatalog;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.Position;
import dev.tenon.error.TenonException;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.format.FileTables;
import dev.tenon.function.BuiltInMacros;
import dev.tenon.plan.Lists;
import dev.tenon.sql.SqlParser;
import dev.tenon.sql.tree.Argument;
import dev.tenon.sql.tree.FromItem;
import dev.tenon.sql.tree.MacroDefinition;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.Query;
import dev.tenon.sql.tree.SqlExpression;
import dev.tenon.sql.tree.Statement;
import dev.tenon.type.Type;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Binds a call of a macro, a user's or a built-in one, as its body. An argument is bound where its parameter is used, but with the
 * names of the caller, so the body cannot capture them.
 */
public final class MacroBinder {
    /** Only a macro that calls itself gets this deep. */
    private static final int MAX_DEPTH = 64;

    /** Built-in macros are parsed on first use. */
    private static final Map<String, MacroDefinition> BUILT_IN = new ConcurrentHashMap<>();

    private final String name;
    private final MacroDefinition definition;
    private final boolean isBuiltIn;

    private MacroBinder(String name, MacroDefinition definition, boolean isBuiltIn) {
        this.name = name;
        this.definition = definition;
        this.isBuiltIn = isBuiltIn;
    }

    /** The macro of this name: one of the current schema, else one of the default schema, else a built-in one. */
    public static Optional<MacroBinder> find(List<Name> parts, OuterScope outerScope) {
        Name name = parts.get(parts.size() - 1);
        SessionCatalog catalog = outerScope.context().catalog();
        Optional<Relation> found = catalog.isAttached(outerScope.qualify(parts).schema())
                ? Optional.empty()
                : catalog.find(Macro.key(outerScope.qualify(parts)));
        if (found.isEmpty() && parts.size() == 1) {
            found = catalog.find(Macro.key(new QualifiedName(Catalog.DEFAULT_SCHEMA, name.text())));
        }
        if (found.orElse(null) instanceof Macro macro) {
            outerScope.context().stack().add(macro.sql().length());
            return Optional.of(new MacroBinder(name.text(), SqlParser.parseMacro(macro.sql()), false));
        }
        return parts.size() == 1 ? builtIn(name.lowerCase()) : Optional.empty();
    }

    static Optional<MacroBinder> builtIn(String name) {
        return BuiltInMacros.definition(name)
                .map(sql -> new MacroBinder(name, BUILT_IN.computeIfAbsent(sql, SqlParser::parseMacro), true));
    }

    /** Checks that the names in a new macro resolve. Its types can be checked only at a call. */
    public static void check(Statement.CreateMacro create, OuterScope outerScope) {
        Name name = create.creation().name().get(create.creation().name().size() - 1);
        MacroDefinition definition = create.definition();
        BindErrors.requireDistinct(Lists.map(definition.parameters(), MacroDefinition.Parameter::name), "Parameter");
        if (SqlParser.parameterCount(create.sql()) > 0) {
            throw BindErrors.invalid("A macro cannot hold a ?", name.position());
        } else if (CallBinder.isPrimitive(name.lowerCase(), outerScope.context().functions())
                || FileTables.functionNames().contains(name.lowerCase())) {
            throw new TenonException(
                    ErrorCode.ALREADY_EXISTS, "\"" + name.text() + "\" is a built-in function", name.position());
        }
        Map<String, Function<NameResolver, Expression>> nulls = new HashMap<>();
        definition
                .parameters()
                .forEach(parameter -> nulls.put(parameter.name().lowerCase(), user -> Literal.nullOf(Type.NULL)));
        NameResolver resolver =
                new QueryBlock(outerScope, Scope.EMPTY).resolver(Clause.SELECT).with(new Locals(nulls, null, 1));
        try {
            if (definition.expression() != null) {
                new ExpressionBinder(resolver).bind(definition.expression());
            } else {
                new QueryBinder(outerScope.withInnermost(List.of(resolver))).bind(requireNonNull(definition.query()));
            }
        } catch (TenonException error) {
            if (EnumSet.of(ErrorCode.UNKNOWN_COLUMN, ErrorCode.UNKNOWN_FUNCTION, ErrorCode.UNKNOWN_TABLE)
                    .contains(error.code())) {
                throw error;
            }
        }
    }

    Expression bind(SqlExpression.FunctionCall call, NameResolver caller) {
        SqlExpression body = definition.expression();
        if (body == null) {
            throw BindErrors.invalid(name + " gives a table, so it is called in FROM", call.position());
        }
        List<Argument> arguments = Lists.map(
                call.arguments(),
                argument -> argument instanceof SqlExpression.NamedArgument named
                        ? new Argument(named.name(), named.value())
                        : new Argument(null, argument));
        Locals.Modifiers modifiers =
                call.isPlain() ? caller.locals().modifiers() : new Locals.Modifiers(call, caller, new AtomicBoolean());
        NameResolver resolver = caller.with(locals(arguments, caller, modifiers, call.position()));
        Expression value = inBody(
                call.position(), caller, () -> ExpressionSizeLimit.bounded(new ExpressionBinder(resolver).bind(body)));
        if (!call.isPlain() && !requireNonNull(modifiers).used().get()) {
            throw BindErrors.invalid(
                    name + " is not an aggregate, so it takes no *, DISTINCT, ORDER BY, FILTER or OVER",
                    call.position());
        }
        return value;
    }

    /** {@code lateral} sees the items to the left of the call. */
    public BoundQuery bind(FromItem.TableFunction call, OuterScope lateral) {
        Query body = definition.query();
        if (body == null) {
            throw BindErrors.invalid(name + " gives a value, not a table", call.position());
        }
        NameResolver caller = new QueryBlock(lateral, Scope.EMPTY).resolver(Clause.FROM);
        OuterScope own =
                new OuterScope(lateral.context(), lateral.schema(), lateral.ctes(), List.of(), lateral.viewStack());
        NameResolver parameters = new QueryBlock(own, Scope.EMPTY)
                .resolver(Clause.FROM)
                .with(locals(call.arguments(), caller, null, call.position()));
        BoundQuery rows = inBody(
                call.position(), caller, () -> new QueryBinder(own.withInnermost(List.of(parameters))).bind(body));
        if (!caller.block().subqueries().isEmpty()) {
            throw BindErrors.unsupported("A subquery as the argument of a table macro", call.position());
        }
        return rows;
    }

    private Locals locals(
            List<Argument> arguments, NameResolver caller, Locals.@Nullable Modifiers modifiers, Position position) {
        int depth = 1
                + caller.chain().stream()
                        .mapToInt(resolver -> resolver.locals().depth())
                        .max()
                        .orElse(0);
        if (depth > MAX_DEPTH) {
            throw new TenonException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "Macro " + name + " calls itself, or macros nest more than " + MAX_DEPTH + " deep",
                    position);
        }
        List<MacroDefinition.Parameter> parameters = definition.parameters();
        Map<String, Function<NameResolver, Expression>> values = new HashMap<>();
        for (int index = 0; index < arguments.size(); index++) {
            Name given = arguments.get(index).name();
            String parameter = given != null
                    ? given.lowerCase()
                    : index < parameters.size() ? parameters.get(index).name().lowerCase() : "";
            if (parameters.stream().noneMatch(known -> known.name().matches(parameter))
                    || values.put(parameter, argument(arguments.get(index).value(), caller)) != null) {
                throw misuse(position);
            }
        }
        for (MacroDefinition.Parameter parameter : parameters) {
            SqlExpression fallback = parameter.defaultValue();
            if (!values.containsKey(parameter.name().lowerCase())) {
                if (fallback == null) {
                    throw misuse(position);
                }
                values.put(
                        parameter.name().lowerCase(),
                        argument(fallback, caller.with(new Locals(Map.of(), null, depth))));
            }
        }
        return new Locals(values, modifiers, depth);
    }

    /** An argument is bound once for each clause in which the body uses it, so that nested calls do not take exponential time. */
    private static Function<NameResolver, Expression> argument(SqlExpression syntax, NameResolver caller) {
        Map<Clause, Expression> bound = new EnumMap<>(Clause.class);
        return user -> {
            Clause clause = user.block().equals(caller.block()) ? user.clause() : caller.clause();
            Expression value = bound.get(clause);
            if (value == null) {
                try {
                    value = caller.block()
                            .subqueries()
                            .hoistVolatile(new ExpressionBinder(caller.forClause(clause)).bind(syntax));
                } catch (TenonException error) {
                    throw new ArgumentFailure(error, caller);
                }
                bound.put(clause, value);
            }
            return value;
        };
    }

    /** Carries the error of an argument past {@link #inBody}, since its position is in the caller's text. */
    private static final class ArgumentFailure extends RuntimeException {
        private static final long serialVersionUID = 1L;

        private final TenonException error;
        private final transient NameResolver caller;

        ArgumentFailure(TenonException error, NameResolver caller) {
            super(null, error, false, false);
            this.error = error;
            this.caller = caller;
        }
    }

    /** An error's own position is in the macro's text, which the user does not see. */
    private <T> T inBody(Position position, NameResolver caller, Supplier<T> binding) {
        try {
            return binding.get();
        } catch (ArgumentFailure failure) {
            if (failure.caller.locals().depth() < caller.locals().depth()) {
                throw failure;
            }
            throw failure.error;
        } catch (TenonException error) {
            boolean isOutermost = caller.chain().stream()
                    .allMatch(resolver -> resolver.locals().depth() == 0);
            String place = isOutermost ? "In " + (isBuiltIn ? "" : "macro ") + name + ": " : "";
            throw new TenonException(error.code(), place + error.getMessage(), error).at(position);
        }
    }

    private TenonException misuse(Position position) {
        return BindErrors.invalid(
                definition.parameters().stream()
                        .map(parameter -> parameter.defaultValue() == null
                                ? parameter.name().text()
                                : "[" + parameter.name().text() + "]")
                        .collect(Collectors.joining(", ", name + " takes (", ")")),
                position);
    }
}

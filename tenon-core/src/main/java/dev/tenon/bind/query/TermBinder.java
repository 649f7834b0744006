package dev.tenon.bind.query;

import dev.tenon.error.TenonException;
import dev.tenon.expression.Call;
import dev.tenon.expression.Case;
import dev.tenon.expression.Comparison.Operator;
import dev.tenon.expression.ConstantFolder;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.expression.VolatileFunction;
import dev.tenon.sql.tree.Name;
import dev.tenon.sql.tree.Term;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes a typed expression of a term. The rules of typing are those of {@link TypedExpressions}. */
public final class TermBinder {
    private static final int MONTHS_PER_QUARTER = 3;

    private final Site site;
    private final Binding binding;
    private final Misreadings misreadings = new Misreadings();

    public TermBinder(Site site) {
        this.site = site;
        this.binding = site.block().surroundings().binding();
    }

    Site site() {
        return site;
    }

    public Expression bind(Term term) {
        try {
            int before = binding.columns().volatileCalls();
            Expression value = misreadings.check(term, value(term));
            // BETWEEN, IN, a simple CASE and a comparison of rows all repeat an operand.
            boolean repeats =
                    binding.columns().volatileCalls() > before && VolatileFunction.isRepeatedIn(List.of(value));
            return binding.meanings()
                    .note(term, repeats ? site.block().deferred().drawn(value) : value);
        } catch (TenonException error) {
            throw error.at(term.position());
        }
    }

    /** Binds a term that the block may bind again, as it does an aliased item. A volatile one has one value for all uses. */
    Expression bindShared(Term term, @Nullable Name alias) {
        IdentityHashMap<Term, Expression> shared = site.block().volatileTerms();
        Expression known = shared.get(term);
        if (known != null) {
            return known;
        }
        int before = binding.columns().volatileCalls();
        Expression value = bind(term);
        if (binding.columns().volatileCalls() > before) {
            DeferredColumns deferred = site.block().deferred();
            value = alias != null && VolatileFunction.isCall(value)
                    ? deferred.drawn((Call) value, alias.text())
                    : deferred.drawn(value);
            shared.put(term, value);
        }
        return value;
    }

    List<Expression> bindAll(List<Term> terms) {
        List<Expression> values = new ArrayList<>();
        for (Term term : terms) {
            values.add(bind(term));
        }
        return List.copyOf(values);
    }

    public Expression condition(Term term) {
        Expression value = bind(term);
        return Errors.at(term.position(), () -> TypedExpressions.condition(value));
    }

    BoundQuery subquery(Term.Subquery subquery) {
        BoundQuery rows = new QueryBinder(site.block().surroundings().inside(List.of(site))).bind(subquery.query());
        binding.meanings().note(subquery, () -> binding.sharedPlans().around(rows.plan()));
        return rows;
    }

    private Expression value(Term term) {
        if (term instanceof Term.ColumnName name) {
            return site.resolve(name).or(() -> clock(name)).orElseThrow(() -> site.unknown(name));
        } else if (term instanceof Term.Operation operation) {
            return TypedExpressions.call(operation.function(), bindAll(operation.operands()));
        } else if (term instanceof Term.FunctionCall call) {
            return new CallBinder(this, call).bind();
        } else if (term instanceof Term.Conversion conversion) {
            return TypedExpressions.cast(bind(conversion.operand()), conversion.type(), conversion.orNull());
        } else if (term instanceof Term.Conditional conditional) {
            return conditional(conditional);
        } else if (term instanceof Term.IntervalValue interval) {
            return ConstantFolder.fold(interval(bind(interval.amount()), interval.unit()), binding.environment());
        } else if (term instanceof Term.Subquery subquery) {
            return scalar(subquery);
        } else if (term instanceof Term.Constant constant) {
            return constant(constant);
        } else if (term instanceof Term.Predicate predicate) {
            return new PredicateBinder(this).bind(predicate);
        } else if (term instanceof Term.Row) {
            throw TenonException.unsupported("A row value outside of a comparison or IN");
        }
        throw TenonException.unsupported(term instanceof Term.ListValue ? "A list value" : "A struct value");
    }

    private Literal constant(Term.Constant term) {
        if (term instanceof Term.NumberValue number) {
            return Constants.number(number.text());
        } else if (term instanceof Term.StringValue string) {
            return new Literal(Type.VARCHAR, string.value());
        } else if (term instanceof Term.BooleanValue truth) {
            return truth.value() ? Literal.TRUE : Literal.FALSE;
        } else if (term instanceof Term.TypedValue typed) {
            Literal text = new Literal(Type.VARCHAR, typed.text());
            // TIME and TIMESTAMP have the precision that their text needs.
            Type type = typed.type().isTime() || typed.type().isTimestamp()
                    ? TypedExpressions.widenedFor(typed.text(), typed.type())
                    : typed.type();
            return ConstantFolder.evaluate(TypedExpressions.cast(text, type, false), binding.environment());
        } else if (term instanceof Term.Parameter parameter) {
            if (binding.valueOf(parameter) instanceof ParameterValue.One one) {
                return one.value();
            }
            throw Errors.invalid(
                    "Parameter " + (parameter.index() + 1)
                            + " is a collection, which can stand only in IN (?) or for the paths of read_csv and the like",
                    parameter.position());
        }
        return Literal.nullOf(Type.NULL);
    }

    /** The functions that are written without parentheses. A column of the same name hides them. */
    private static Optional<Expression> clock(Term.ColumnName name) {
        if (!name.qualifier().isEmpty() || name.column().quoted()) {
            return Optional.empty();
        }
        return switch (name.column().lowerCase()) {
            case "current_date" -> Optional.of(TypedExpressions.call("current_date", List.of()));
            case "current_timestamp" -> Optional.of(TypedExpressions.call("now", List.of()));
            case "localtimestamp" -> Optional.of(localTimestamp());
            case "current_time", "localtime" -> Optional.of(TypedExpressions.cast(localTimestamp(), Type.TIME, false));
            default -> Optional.empty();
        };
    }

    private static Expression localTimestamp() {
        return TypedExpressions.cast(TypedExpressions.call("now", List.of()), Type.TIMESTAMP, false);
    }

    private Expression conditional(Term.Conditional term) {
        Term subjectTerm = term.subject();
        Expression subject = subjectTerm == null ? null : Repetition.bounded(bind(subjectTerm));
        ComparisonLog comparisons = site.block().surroundings().binding().comparisons();
        List<Case.When> branches = new ArrayList<>();
        for (Term.Branch branch : term.branches()) {
            Term test = branch.test();
            Expression condition = subject == null
                    ? condition(test)
                    : Errors.at(test.position(), () -> comparisons.compare(Operator.EQUAL, subject, bind(test)));
            branches.add(new Case.When(condition, bind(branch.result())));
        }
        Term otherwise = term.otherwise();
        return TypedExpressions.caseOf(branches, otherwise == null ? Literal.nullOf(Type.NULL) : bind(otherwise));
    }

    /** Only seconds and milliseconds may have a fraction; that of a larger unit is dropped. */
    private static Expression interval(Expression amount, String unit) {
        if (unit.equals("second") || unit.equals("millisecond")) {
            return TypedExpressions.call(
                    "to_" + unit + "s", List.of(TypedExpressions.cast(amount, Type.DOUBLE, false)));
        }
        Expression whole = amount.type().isInteger()
                ? amount
                : TypedExpressions.call("trunc", List.of(TypedExpressions.cast(amount, Type.DOUBLE, false)));
        Expression count = TypedExpressions.cast(whole, Type.BIGINT, false);
        if (unit.equals("quarter")) {
            Literal months = new Literal(Type.BIGINT, (long) MONTHS_PER_QUARTER);
            return interval(TypedExpressions.call("*", List.of(count, months)), "month");
        }
        return TypedExpressions.call("to_" + unit + "s", List.of(count));
    }

    private Expression scalar(Term.Subquery term) {
        BoundQuery query = subquery(term);
        if (query.names().size() != 1) {
            throw Errors.invalid(
                    "A subquery that stands for a value must have 1 column, not "
                            + query.names().size(),
                    term.position());
        }
        return site.block().deferred().single(query.plan()).get(0);
    }
}

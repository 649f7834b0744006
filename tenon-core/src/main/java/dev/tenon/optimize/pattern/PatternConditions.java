package dev.tenon.optimize.pattern;

import static dev.tenon.expression.Expressions.functionOf;

import dev.tenon.expression.Cast;
import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Comparison.Operator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.function.scalar.LikeConversions;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.plan.JoinPattern;
import dev.tenon.plan.JoinPattern.Kind;
import dev.tenon.plan.logical.LogicalJoin;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Finds the {@link JoinPattern} that a condition implies.
 *
 * <pre>
 * s LIKE p || '%'                         =&gt;   s LIKE p || '%'
 * s ILIKE p                               =&gt;   lower(s) LIKE lower(p)
 * s LIKE p ESCAPE '!',  s REGEXP p        =&gt;   s LIKE a weaker plain pattern
 * strpos(s, p) = 1,  left(s, n) = p       =&gt;   starts_with(s, p)
 * strpos(s, p) &gt; 0,  substr(s, i, n) = p  =&gt;   contains(s, p)
 * </pre>
 *
 * A LIKE pattern is taken whole, however it is put together, so a wildcard within {@code p} keeps its meaning. Each of these
 * conditions is NULL if the text or the pattern is. Volatile conditions are skipped.
 */
public final class PatternConditions {
    private final Predicate<Column> isProbe;

    private PatternConditions(Predicate<Column> isProbe) {
        this.isProbe = isProbe;
    }

    public static Optional<JoinPattern> of(Expression conjunct, Predicate<Column> isProbe) {
        return new PatternConditions(isProbe).implied(conjunct).filter(found -> Expressions.isDeterministic(conjunct));
    }

    /** Whether the join matches patterns of its left side, and cannot swap its sides in order to build on them. */
    public static boolean mustProbeWithPatterns(LogicalJoin join) {
        return join.kind().mirrored().isEmpty()
                && Expressions.anyNode(
                        join.condition(),
                        part -> of(part, join.left().columns()::contains)
                                .filter(pattern -> !pattern.buildsPatterns())
                                .isPresent());
    }

    private Optional<JoinPattern> implied(Expression condition) {
        if (condition instanceof Comparison comparison) {
            return ofComparison(comparison).or(() -> ofComparison(comparison.mirrored()));
        } else if (condition instanceof Cast number) {
            return ofPosition(number.input(), Kind.SUBSTRING);
        }
        List<Expression> operands = condition.children();
        return switch (functionOf(condition)) {
            case "starts_with" -> across(Kind.PREFIX, operands.get(0), operands.get(1));
            case "ends_with" -> across(Kind.SUFFIX, operands.get(0), operands.get(1));
            case "contains" -> across(Kind.SUBSTRING, operands.get(0), operands.get(1));
            case "like" -> across(Kind.LIKE, operands.get(0), plainPattern(operands));
            case "ilike" -> across(Kind.LIKE, call("lower", operands.get(0)), call("lower", plainPattern(operands)));
            case "regexp_matches", "regexp_full_match" ->
                operands.size() == 2
                        ? across(Kind.LIKE, operands.get(0), call(LikeConversions.OF_REGEX, operands.get(1)))
                        : Optional.empty();
            default -> Optional.empty();
        };
    }

    private Optional<JoinPattern> ofComparison(Comparison comparison) {
        Operator operator = comparison.operator();
        Expression left = comparison.left();
        if (comparison.right() instanceof Literal literal && literal.value() instanceof Long place) {
            boolean isFound = switch (operator) {
                case EQUAL, NOT_DISTINCT, GREATER_OR_EQUAL -> place > 0;
                case GREATER -> place >= 0;
                case NOT_EQUAL -> place == 0;
                case LESS, LESS_OR_EQUAL, DISTINCT -> false;
            };
            Kind kind = operator == Operator.EQUAL && place == 1 ? Kind.PREFIX : Kind.SUBSTRING;
            return isFound ? ofPosition(left, kind) : Optional.empty();
        } else if (comparison.right().equals(Literal.TRUE)) {
            return operator == Operator.EQUAL || operator == Operator.NOT_DISTINCT ? implied(left) : Optional.empty();
        }
        Optional<Kind> part = operator == Operator.EQUAL ? partOfText(left) : Optional.empty();
        // Where the part does not depend on the other side, the equality is a hash key.
        return part.filter(kind -> Conditions.acrossJoin(comparison, isProbe).isEmpty())
                .flatMap(kind -> across(kind, left.children().get(0), comparison.right()));
    }

    private Optional<JoinPattern> ofPosition(Expression position, Kind kind) {
        List<Expression> operands = position.children();
        return switch (functionOf(position)) {
            case "strpos" -> across(kind, operands.get(0), operands.get(1));
            case "locate" -> across(kind, operands.get(1), operands.get(0));
            default -> Optional.empty();
        };
    }

    /** Which part of its first argument a call returns, whatever the other arguments are. */
    private static Optional<Kind> partOfText(Expression part) {
        List<Expression> operands = part.children();
        return switch (functionOf(part)) {
            case "left" -> Optional.of(Kind.PREFIX);
            case "right" -> Optional.of(Kind.SUFFIX);
            case "substring" -> {
                boolean isAtStart = operands.get(1) instanceof Literal start
                        && Long.valueOf(1).equals(start.value());
                yield Optional.of(isAtStart ? Kind.PREFIX : operands.size() == 2 ? Kind.SUFFIX : Kind.SUBSTRING);
            }
            default -> Optional.empty();
        };
    }

    private Optional<JoinPattern> across(Kind kind, Expression text, Expression pattern) {
        return Conditions.acrossJoin(new Comparison(Operator.EQUAL, text, pattern), isProbe)
                .map(oriented ->
                        new JoinPattern(kind, text, pattern, oriented.left().equals(text)));
    }

    private static Expression plainPattern(List<Expression> operandsOfLike) {
        return operandsOfLike.size() == 2
                ? operandsOfLike.get(1)
                : TypedExpressions.call(LikeConversions.OF_ESCAPED, operandsOfLike.subList(1, 3));
    }

    private static Expression call(String function, Expression argument) {
        return TypedExpressions.call(function, List.of(argument));
    }
}

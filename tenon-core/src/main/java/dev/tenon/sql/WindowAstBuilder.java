package dev.tenon.sql;

import dev.tenon.function.FrameClause;
import dev.tenon.sql.generated.TenonSqlParser;
import dev.tenon.sql.tree.WindowSpecification;
import dev.tenon.sql.tree.WindowSpecification.Bound;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Builds the {@link WindowSpecification} of an OVER or WINDOW clause. */
final class WindowAstBuilder {
    private final ExpressionAstBuilder expressions;

    WindowAstBuilder(ExpressionAstBuilder expressions) {
        this.expressions = expressions;
    }

    WindowSpecification build(TenonSqlParser.WindowContext context) {
        return new WindowSpecification(
                context.name() == null ? null : Tokens.name(context.name()),
                expressions.list(context.expressions()),
                expressions.order(context.orderBy()),
                context.frame() == null ? null : frame(context.frame()));
    }

    private WindowSpecification.Frame frame(TenonSqlParser.FrameContext context) {
        return new WindowSpecification.Frame(
                FrameClause.Unit.valueOf(context.unit.getText().toUpperCase(Locale.ROOT)),
                bound(context.frameBound(0)),
                context.frameBound().size() > 1
                        ? bound(context.frameBound(1))
                        : new Bound(FrameClause.BoundType.CURRENT_ROW, null),
                exclusion(context.frameExclusion()),
                Tokens.position(context));
    }

    private Bound bound(TenonSqlParser.FrameBoundContext context) {
        FrameClause.BoundType edge = switch (String.join(" ", Tokens.keywords(context))) {
            case "UNBOUNDED PRECEDING" -> FrameClause.BoundType.UNBOUNDED_PRECEDING;
            case "PRECEDING" -> FrameClause.BoundType.PRECEDING;
            case "CURRENT ROW" -> FrameClause.BoundType.CURRENT_ROW;
            case "FOLLOWING" -> FrameClause.BoundType.FOLLOWING;
            case "UNBOUNDED FOLLOWING" -> FrameClause.BoundType.UNBOUNDED_FOLLOWING;
            default -> throw AstBuilder.unhandled(context);
        };
        return new Bound(edge, expressions.optional(context.value()));
    }

    private static FrameClause.Exclusion exclusion(TenonSqlParser.@Nullable FrameExclusionContext context) {
        if (context == null) {
            return FrameClause.Exclusion.NO_OTHERS;
        }
        return switch (String.join(" ", Tokens.keywords(context))) {
            case "EXCLUDE CURRENT ROW" -> FrameClause.Exclusion.CURRENT_ROW;
            case "EXCLUDE GROUP" -> FrameClause.Exclusion.GROUP;
            case "EXCLUDE TIES" -> FrameClause.Exclusion.TIES;
            case "EXCLUDE NO OTHERS" -> FrameClause.Exclusion.NO_OTHERS;
            default -> throw AstBuilder.unhandled(context);
        };
    }
}

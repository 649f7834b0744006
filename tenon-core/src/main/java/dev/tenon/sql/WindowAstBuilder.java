package dev.tenon.sql;

import dev.tenon.function.Frames;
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
                Frames.Unit.valueOf(context.unit.getText().toUpperCase(Locale.ROOT)),
                bound(context.frameBound(0)),
                context.frameBound().size() > 1
                        ? bound(context.frameBound(1))
                        : new Bound(Frames.Edge.CURRENT_ROW, null),
                exclusion(context.frameExclusion()),
                Tokens.position(context));
    }

    private Bound bound(TenonSqlParser.FrameBoundContext context) {
        Frames.Edge edge = switch (String.join(" ", Tokens.keywords(context))) {
            case "UNBOUNDED PRECEDING" -> Frames.Edge.UNBOUNDED_PRECEDING;
            case "PRECEDING" -> Frames.Edge.PRECEDING;
            case "CURRENT ROW" -> Frames.Edge.CURRENT_ROW;
            case "FOLLOWING" -> Frames.Edge.FOLLOWING;
            case "UNBOUNDED FOLLOWING" -> Frames.Edge.UNBOUNDED_FOLLOWING;
            default -> throw AstBuilder.unhandled(context);
        };
        return new Bound(edge, expressions.optional(context.value()));
    }

    private static Frames.Exclusion exclusion(TenonSqlParser.@Nullable FrameExclusionContext context) {
        if (context == null) {
            return Frames.Exclusion.NO_OTHERS;
        }
        return switch (String.join(" ", Tokens.keywords(context))) {
            case "EXCLUDE CURRENT ROW" -> Frames.Exclusion.CURRENT_ROW;
            case "EXCLUDE GROUP" -> Frames.Exclusion.GROUP;
            case "EXCLUDE TIES" -> Frames.Exclusion.TIES;
            case "EXCLUDE NO OTHERS" -> Frames.Exclusion.NO_OTHERS;
            default -> throw AstBuilder.unhandled(context);
        };
    }
}

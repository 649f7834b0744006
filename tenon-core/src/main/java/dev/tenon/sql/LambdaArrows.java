package dev.tenon.sql;

import dev.tenon.function.HigherOrderFunction;
import dev.tenon.sql.generated.TenonSqlLexer;
import dev.tenon.sql.generated.TenonSqlParser;
import java.util.List;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.WritableToken;
import org.antlr.v4.runtime.misc.IntegerStack;

/**
 * Marks the arrows of lambdas. {@code x -> y} is one only as a later argument of a function that takes a lambda; anywhere else it takes
 * the member {@code y} of the JSON {@code x}. No grammar can tell the two apart by looking ahead.
 */
final class LambdaArrows {
    private LambdaArrows() {}

    static void mark(List<Token> tokens) {
        IntegerStack open = new IntegerStack();
        int lastGroup = 0;
        for (int index = 0; index < tokens.size(); index++) {
            Token token = tokens.get(index);
            if (token.getType() == TenonSqlLexer.OPEN) {
                open.push(index);
            } else if (token.getType() == TenonSqlLexer.CLOSE && !open.isEmpty()) {
                lastGroup = open.pop();
            } else if (token.getType() == TenonSqlLexer.ARROW && !open.isEmpty() && open.peek() > 0) {
                int parameters = tokens.get(index - 1).getType() == TenonSqlLexer.CLOSE ? lastGroup : index - 1;
                if (tokens.get(parameters - 1).getType() == TenonSqlLexer.COMMA
                        && HigherOrderFunction.named(tokens.get(open.peek() - 1).getText())
                                .isPresent()) {
                    ((WritableToken) token).setType(TenonSqlParser.LAMBDA_ARROW);
                }
            }
        }
    }
}

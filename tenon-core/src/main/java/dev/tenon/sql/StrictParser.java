package dev.tenon.sql;

import dev.tenon.sql.generated.TenonSqlParser;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.IntegerStack;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/** The generated parser, configured to stop at the first error and to limit its recursion depth. */
final class StrictParser extends TenonSqlParser {
    /** One level of an expression enters both recursive rules, predicate and value. */
    private static final int RULES_PER_LEVEL = 2;

    /** For each left-recursive rule being parsed, the number of operators that it has chained so far. */
    private final IntegerStack chains = new IntegerStack();

    private StrictParser(List<Token> tokens, PredictionMode mode) {
        super(new CommonTokenStream(new ListTokenSource(tokens)));
        removeErrorListeners();
        setErrorHandler(new BailErrorStrategy());
        getInterpreter().setPredictionMode(mode);
    }

    static StatementContext parse(List<Token> tokens) {
        try {
            return parseSllThenLl(tokens);
        } catch (ParseCancellationException failure) {
            if (SecretRedactor.mayContainSecret(tokens)) {
                // The usual message quotes the text, which may hold a password.
                throw Tokens.syntaxError(
                        "Syntax error; write ATTACH 'jdbc:...' AS name, and any options as in (USER 'name', PASSWORD_ENV 'VARIABLE')",
                        Tokens.position(causeOf(failure).getOffendingToken()));
            }
            throw new SyntaxErrorReporter(tokens, causeOf(failure)).error();
        }
    }

    static Optional<TypeContext> parseType(List<Token> tokens) {
        try {
            return Optional.of(
                    new StrictParser(tokens, PredictionMode.LL).singleType().type());
        } catch (ParseCancellationException failure) {
            return Optional.empty();
        }
    }

    static MacroDefinitionContext parseMacro(List<Token> tokens) {
        try {
            return new StrictParser(tokens, PredictionMode.SLL).singleMacro().macroDefinition();
        } catch (ParseCancellationException undecided) {
            return new StrictParser(tokens, PredictionMode.LL).singleMacro().macroDefinition();
        }
    }

    /** The number of tokens that parse before the first error. */
    static int acceptedCount(List<Token> tokens) {
        try {
            parseSllThenLl(tokens);
            return tokens.size();
        } catch (ParseCancellationException failure) {
            return causeOf(failure).getOffendingToken().getTokenIndex();
        }
    }

    /** SLL prediction is much faster and never accepts wrong input, but only full LL can prove a syntax error. */
    private static StatementContext parseSllThenLl(List<Token> tokens) {
        try {
            return new StrictParser(tokens, PredictionMode.SLL)
                    .singleStatement()
                    .statement();
        } catch (ParseCancellationException undecided) {
            return new StrictParser(tokens, PredictionMode.LL).singleStatement().statement();
        }
    }

    private static RecognitionException causeOf(ParseCancellationException failure) {
        return (RecognitionException) Objects.requireNonNull(failure.getCause());
    }

    @Override
    public void enterRecursionRule(ParserRuleContext context, int state, int rule, int precedence) {
        DepthLimit.check(_precedenceStack.size() / RULES_PER_LEVEL, getCurrentToken());
        chains.push(0);
        super.enterRecursionRule(context, state, rule, precedence);
    }

    @Override
    public void pushNewRecursionContext(ParserRuleContext context, int state, int rule) {
        chains.push(chains.pop() + 1);
        DepthLimit.check(chains.peek(), getCurrentToken());
        super.pushNewRecursionContext(context, state, rule);
    }

    @Override
    public void unrollRecursionContexts(ParserRuleContext parent) {
        chains.pop();
        super.unrollRecursionContexts(parent);
    }
}

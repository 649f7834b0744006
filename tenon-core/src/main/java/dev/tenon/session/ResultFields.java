package dev.tenon.session;

import dev.tenon.advice.Advisor;
import dev.tenon.advice.JoinComparison;
import dev.tenon.plan.statement.BoundStatement;
import dev.tenon.plan.statement.BoundStatementVisitor;
import dev.tenon.plan.statement.ReportVisitor;
import dev.tenon.sql.tree.Statement;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import java.util.List;
import java.util.stream.Stream;

/** The columns of a statement's result, which are known before it runs. A command has none. */
final class ResultFields implements BoundStatementVisitor<List<Field>>, ReportVisitor<List<Field>> {
    private ResultFields() {}

    static List<Field> of(BoundStatement statement) {
        return statement.accept(new ResultFields());
    }

    @Override
    public List<Field> visitQuery(BoundStatement.Query query) {
        return query.fields();
    }

    @Override
    public List<Field> visitExplain(BoundStatement.Explain explain) {
        return text("plan");
    }

    @Override
    public List<Field> visitTune(BoundStatement.Tune tune) {
        return tune.mode() == Statement.Tuning.COMPARE_JOINS
                ? JoinComparison.FIELDS
                : Advisor.fields(tune.mode() == Statement.Tuning.ADVISE_VERIFY);
    }

    @Override
    public List<Field> visitShowProfile(BoundStatement.ShowProfile show) {
        return text("plan");
    }

    @Override
    public List<Field> visitReport(BoundStatement.Report report) {
        return report.accept((ReportVisitor<List<Field>>) this);
    }

    @Override
    public List<Field> visitChange(BoundStatement.Change change) {
        return List.of();
    }

    @Override
    public List<Field> visitCopy(BoundStatement.Copy copy) {
        return List.of();
    }

    @Override
    public List<Field> visitUse(BoundStatement.Use use) {
        return List.of();
    }

    @Override
    public List<Field> visitAttach(BoundStatement.Attach attach) {
        return List.of();
    }

    @Override
    public List<Field> visitDetach(BoundStatement.Detach detach) {
        return List.of();
    }

    @Override
    public List<Field> visitSetVariable(BoundStatement.SetVariable set) {
        return List.of();
    }

    @Override
    public List<Field> visitResetVariable(BoundStatement.ResetVariable reset) {
        return List.of();
    }

    @Override
    public List<Field> visitSkip(BoundStatement.Skip skip) {
        return List.of();
    }

    @Override
    public List<Field> visitDescribe(BoundStatement.Describe describe) {
        return describe.detection().layout().isEmpty()
                ? text("column_name", "column_type", "null")
                : text("column_name", "column_type", "null", "detected");
    }

    @Override
    public List<Field> visitShowSchemas(BoundStatement.ShowSchemas show) {
        return text("name");
    }

    @Override
    public List<Field> visitShowTables(BoundStatement.ShowTables show) {
        return text("name");
    }

    @Override
    public List<Field> visitShowCreate(BoundStatement.ShowCreate show) {
        return text("statement");
    }

    @Override
    public List<Field> visitShowLayout(BoundStatement.ShowLayout show) {
        return switch (show.subject()) {
            case FILES -> text("path", "table", "partition", "bucket", "rows", "bytes");
            case PARTITIONS -> text("partition", "table", "values", "rows", "files");
            case INDEXES -> text("index", "table", "columns", "unique");
        };
    }

    @Override
    public List<Field> visitShowVariables(BoundStatement.ShowVariables show) {
        return text("name", "value", "description");
    }

    @Override
    public List<Field> visitShowFunctions(BoundStatement.ShowFunctions show) {
        return text("name", "kind", "usage", "description");
    }

    @Override
    public List<Field> visitShowRules(BoundStatement.ShowRules show) {
        return text("name", "status", "description");
    }

    @Override
    public List<Field> visitShowStatistics(BoundStatement.ShowStatistics show) {
        return text("table", "column", "rows", "distinct", "null_share", "min", "max", "unique", "frequent", "basis");
    }

    private static List<Field> text(String... names) {
        return Stream.of(names)
                .map(name -> new Field(name, Type.VARCHAR, false))
                .toList();
    }
}

import dev.tenon.session.Database;
import dev.tenon.session.Session;
import java.nio.file.Path;
import java.util.List;

/** Joins objects to a file. Run it from the folder that has examples/ in it. */
public class Embedded {
    public static void main(String[] arguments) {
        record Customer(long id, String name) {}
        record Sold(String customer, long items) {}
        try (Database database = Database.open(); Session session = database.openSession()) {
            session.registerTable("customers", Customer.class, List.of(new Customer(1, "Ann"), new Customer(2, "Bo")));
            database.registerFunction("initial", String.class, String.class, name -> name.charAt(0) + ".");
            session.query(Sold.class, """
                    SELECT initial(c.name) AS customer, sum(o.quantity) AS items
                    FROM ? o JOIN customers c ON o.customer_id = c.id WHERE c.id IN (?) GROUP BY c.name""",
                    Path.of("examples/data/orders.csv"), List.of(1, 2)).forEach(System.out::println);
        }
    }
}

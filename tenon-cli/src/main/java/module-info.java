/** The command line. As a module it can use only the public API of the engine. */
module dev.tenon.cli {
    requires com.fasterxml.jackson.core;
    requires de.siegmar.fastcsv;
    requires dev.tenon;
    requires info.picocli;
    requires org.jline.reader;
    requires org.jline.terminal;

    opens dev.tenon.cli to
            info.picocli;
}

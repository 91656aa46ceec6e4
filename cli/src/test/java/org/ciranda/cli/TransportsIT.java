package org.ciranda.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Choosing a transport and an overlay. */
class TransportsIT {
    @AutoClose
    private final Shell shell = new Shell();

    TransportsIT() throws Exception {}

    @Test
    void aNodeOnTcpLoadsNothingOfJxta() throws Exception {
        shell.ciranda("init").succeeds();
        shell.environment.merge("JAVA_OPTS", " -Xlog:class+load:file=classes.log", String::concat);

        Child node = shell.node();
        node.signal("TERM");
        node.status();

        assertThat(Files.readString(shell.folder.resolve("classes.log")))
                .contains("org.ciranda.internal.tcp.TcpMiddleware")
                .doesNotContain("net.jxta.", "org.jboss.netty.", "JxtaMiddleware");
    }

    @Test
    void anUnknownNameIsRefusedWithThoseThatThereAre() throws Exception {
        Child transport = shell.ciranda("init", "--transport", "udp");
        Child overlay = shell.ciranda("demo", "--nodes", 1, "--overlay", "pastry");

        assertThat(transport.failsWith(2)).contains("no transport \"udp\"", "tcp", "jxta");
        assertThat(overlay.failsWith(2)).contains("no overlay \"pastry\"", "chord", "mesh");
        assertThat(shell.home).doesNotExist();
        assertThat(shell.temporary).isEmptyDirectory();
    }
}

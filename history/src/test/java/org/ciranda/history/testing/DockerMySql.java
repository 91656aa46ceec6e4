package org.ciranda.history.testing;

import java.util.List;
import org.testcontainers.containers.GenericContainer;

/** MySQL from Testcontainers, on a fixed port so that it comes back where it was. */
final class DockerMySql implements MySqlServer.Engine {
    private final GenericContainer<?> container = new GenericContainer<>("mysql:8.4");

    DockerMySql(int port) {
        container.addEnv("MYSQL_ALLOW_EMPTY_PASSWORD", "yes");
        container.setPortBindings(List.of("127.0.0.1:" + port + ":3306"));
    }

    @Override
    public void start() {
        if (container.getContainerId() == null) {
            container.start();
        } else {
            container
                    .getDockerClient()
                    .startContainerCmd(container.getContainerId())
                    .exec();
        }
    }

    @Override
    public void stop() {
        container
                .getDockerClient()
                .stopContainerCmd(container.getContainerId())
                .withTimeout(0)
                .exec();
    }

    @Override
    public void destroy() {
        container.stop();
    }
}

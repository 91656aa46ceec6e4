<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.ciranda</groupId>
    <artifactId>ciranda-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>ciranda-jxta</artifactId>
  <description>Byte links over JXTA.</description>

  <properties>
    <module.name>org.ciranda.comm.jxta</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.ciranda</groupId>
      <artifactId>ciranda-communication</artifactId>
    </dependency>
    <dependency>
      <groupId>com.kenai.jxse</groupId>
      <artifactId>jxse</artifactId>
      <version>2.7</version>
      <!-- They serve its databases, web server and OSGi container, none of which is started. -->
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <!-- The last Netty 3, which jxse is written for. It shares no package with the Netty of the tcp transport. -->
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty</artifactId>
      <version>3.10.6.Final</version>
    </dependency>
    <dependency>
      <groupId>org.ciranda</groupId>
      <artifactId>ciranda-communication</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>

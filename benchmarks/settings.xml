<?xml version="1.0" encoding="UTF-8"?>
<settings xmlns="http://maven.apache.org/SETTINGS/1.2.0">
  <mirrors>
    <!-- Hazelcast's POM names other repositories, and nothing is needed from them. -->
    <mirror>
      <id>central-only</id>
      <mirrorOf>*,!central</mirrorOf>
      <url>file:blocked</url>
      <blocked>true</blocked>
    </mirror>
  </mirrors>
</settings>

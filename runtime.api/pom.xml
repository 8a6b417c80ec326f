<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tensite</groupId>
    <artifactId>tensite</artifactId>
    <version>1.0.0-SNAPSHOT</version>
  </parent>
  <artifactId>runtime.api</artifactId>
  <description>The user API and the site contract</description>

  <properties>
    <internal>false</internal>
  </properties>
</project>

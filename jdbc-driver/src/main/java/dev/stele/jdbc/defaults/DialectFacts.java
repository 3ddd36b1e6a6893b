package dev.stele.jdbc.defaults;

import java.sql.DatabaseMetaData;

/** How Stele's SQL spells names and orders NULL. No function has a JDBC escape. */
public interface DialectFacts extends DatabaseMetaData {
  @Override
  default boolean allProceduresAreCallable() {
    return false;
  }

  @Override
  default boolean allTablesAreSelectable() {
    return true;
  }

  @Override
  default boolean nullsAreSortedHigh() {
    return false;
  }

  @Override
  default boolean nullsAreSortedLow() {
    return true;
  }

  @Override
  default boolean nullsAreSortedAtStart() {
    return false;
  }

  @Override
  default boolean nullsAreSortedAtEnd() {
    return false;
  }

  @Override
  default boolean supportsMixedCaseIdentifiers() {
    return true;
  }

  @Override
  default boolean storesUpperCaseIdentifiers() {
    return false;
  }

  @Override
  default boolean storesLowerCaseIdentifiers() {
    return false;
  }

  @Override
  default boolean storesMixedCaseIdentifiers() {
    return false;
  }

  @Override
  default boolean supportsMixedCaseQuotedIdentifiers() {
    return true;
  }

  @Override
  default boolean storesUpperCaseQuotedIdentifiers() {
    return false;
  }

  @Override
  default boolean storesLowerCaseQuotedIdentifiers() {
    return false;
  }

  @Override
  default boolean storesMixedCaseQuotedIdentifiers() {
    return false;
  }

  @Override
  default String getIdentifierQuoteString() {
    return "`";
  }

  @Override
  default String getSQLKeywords() {
    return "";
  }

  @Override
  default String getNumericFunctions() {
    return "";
  }

  @Override
  default String getStringFunctions() {
    return "";
  }

  @Override
  default String getSystemFunctions() {
    return "";
  }

  @Override
  default String getTimeDateFunctions() {
    return "";
  }

  @Override
  default String getExtraNameCharacters() {
    return "";
  }

  @Override
  default boolean nullPlusNonNullIsNull() {
    return true;
  }

  @Override
  default String getSchemaTerm() {
    return "database";
  }

  @Override
  default String getProcedureTerm() {
    return "procedure";
  }

  @Override
  default String getCatalogTerm() {
    return "catalog";
  }

  @Override
  default boolean isCatalogAtStart() {
    return true;
  }

  @Override
  default String getCatalogSeparator() {
    return ".";
  }

  @Override
  default boolean doesMaxRowSizeIncludeBlobs() {
    return false;
  }
}

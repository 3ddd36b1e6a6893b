// Definitions and administrative statements, in Doris's syntax. The tokens come from the lexer
// that queries use, through TokenAdapter, which matches keywords in any letter case.
grammar Ddl;

tokens { WORD, QUOTED_NAME, STRING, NUMBER, VARIABLE, OTHER }

singleStatement : statement EOF ;

statement
    : 'CREATE' ('DATABASE' | 'SCHEMA') ifNotExists? databaseName properties?       #createDatabase
    | 'CREATE' external='EXTERNAL'? 'TABLE' ifNotExists? tableName
        '(' column (',' column)* ','? ')' tableClause*                             #createTable
    | 'CREATE' 'TABLE' ifNotExists? tableName tableClause* how=('LIKE' | 'AS') .*? #copyTable
    | 'DROP' ('DATABASE' | 'SCHEMA') ifExists? databaseName 'FORCE'?               #dropDatabase
    | 'DROP' 'TABLE' ifExists? tableName 'FORCE'?                                  #dropTable
    | 'ALTER' 'TABLE' tableName 'ADD' 'PARTITION' ifNotExists? partition           #addPartition
    | 'ALTER' 'TABLE' tableName 'DROP' 'PARTITION' ifExists? name 'FORCE'?         #dropPartition
    | 'USE' databaseName                                                           #use
    | 'SET' assignment (',' assignment)*                                           #set
    | 'SHOW' ('DATABASES' | 'SCHEMAS') like?                                       #showDatabases
    | 'SHOW' 'TABLES' (('FROM' | 'IN') databaseName)? like?                        #showTables
    | 'SHOW' 'CREATE' 'TABLE' tableName                                            #showCreateTable
    | 'SHOW' 'PARTITIONS' 'FROM' tableName                                         #showPartitions
    | 'SHOW' 'TABLETS' 'FROM' tableName (('PARTITION' | 'PARTITIONS') names)?      #showTablets
    | ('DESC' | 'DESCRIBE' | 'SHOW' 'COLUMNS' ('FROM' | 'IN')) tableName           #describe
    | 'SHOW' 'SESSION'? 'VARIABLES' like?                                          #showVariables
    | 'SHOW' 'WARNINGS'                                                            #showWarnings
    | 'HELP' (STRING | name*)                                                      #help
    ;

ifExists : 'IF' 'EXISTS' ;
ifNotExists : 'IF' 'NOT' 'EXISTS' ;
like : 'LIKE' STRING ;

assignment
    : (scope=('SESSION' | 'LOCAL' | 'GLOBAL')? setting=name | VARIABLE) '='
        (STRING | NUMBER | word=name)
    ;

column
    : 'INDEX' name names ('USING' name)? properties? comment?                      #index
    | name type attribute*                                                         #plainColumn
    ;

type
    : name 'PRECISION'? ('(' (NUMBER (',' NUMBER)? | '*') ')')?
    | ('ARRAY' | 'MAP' | 'STRUCT') '<' .*? ('>' | '>>')
    ;

attribute
    : not='NOT'? 'NULL'                                                            #nullability
    | 'DEFAULT' value                                                              #defaultValue
    | comment                                                                      #columnComment
    | ( 'SUM' | 'MIN' | 'MAX' | 'REPLACE' | 'REPLACE_IF_NOT_NULL' | 'HLL_UNION' | 'BITMAP_UNION'
      | 'UNSIGNED' | 'AUTO_INCREMENT' ('(' NUMBER ')')? | 'PRIMARY' 'KEY' | 'ON' 'UPDATE' value
      )                                                                            #otherAttribute
    ;

tableClause
    : 'ENGINE' '='? name                                                           #engineClause
    | model=('DUPLICATE' | 'AGGREGATE' | 'UNIQUE') 'KEY' names                     #keyClause
    | comment                                                                      #commentClause
    | 'PARTITION' 'BY' kind=('RANGE' | 'LIST') names
        '(' (partitionItem (',' partitionItem)*)? ')'                              #partitionClause
    | 'AUTO' 'PARTITION' .*?                                                       #autoPartitionClause
    | distribution                                                                 #distributionClause
    | properties                                                                   #propertiesClause
    ;

partitionItem
    : 'PARTITION' ifNotExists? partition                                           #singlePartition
    | 'FROM' '(' from=constant ')' 'TO' '(' to=constant ')' 'INTERVAL' NUMBER
        unit=('YEAR' | 'MONTH' | 'WEEK' | 'DAY' | 'HOUR')?                         #partitionSeries
    ;

partition : name 'VALUES' partitionValues propertyList? distribution? ;

partitionValues
    : 'LESS' 'THAN' ('MAXVALUE' | tuple)                                           #lessThan
    | '[' lower=tuple ',' upper=tuple ')'                                          #interval
    | 'IN' '(' listKey (',' listKey)* ')'                                          #list
    ;

listKey : value | tuple ;
tuple : '(' value (',' value)* ')' ;

distribution : 'DISTRIBUTED' 'BY' ('HASH' names | 'RANDOM') ('BUCKETS' (NUMBER | 'AUTO'))? ;

properties : 'PROPERTIES' propertyList ;
propertyList : '(' (property (',' property)* ','?)? ')' ;
property : key=STRING '=' constant ;

comment : 'COMMENT' '='? STRING ;

value
    : constant
    | keyword=('NULL' | 'MIN_VALUE' | 'MAXVALUE')
    | keyword=('CURRENT_TIMESTAMP' | 'CURRENT_DATE') ('(' NUMBER? ')')?
    ;

constant : STRING | sign=('+' | '-')? NUMBER | truth=('TRUE' | 'FALSE') ;

databaseName : name ('.' name)? ;
tableName : name ('.' name)? ('.' name)? ;
names : '(' name (',' name)* ')' ;

// No keyword is reserved.
name
    : ~( STRING | NUMBER | VARIABLE | OTHER
       | '(' | ')' | '[' | '<' | '>' | '>>' | ',' | '.' | '=' | '+' | '-' | '*')
    ;

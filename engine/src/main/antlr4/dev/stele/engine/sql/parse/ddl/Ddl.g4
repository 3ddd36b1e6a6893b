// Definitions and administrative statements, in Doris's syntax. The tokens come from the lexer
// that queries use, through TokenAdapter, which matches keywords in any letter case.
grammar Ddl;

tokens { WORD, QUOTED_NAME, STRING, NUMBER, VARIABLE, OTHER }

singleStatement : statement EOF ;

statement
    : 'CREATE' ('DATABASE' | 'SCHEMA') ifNotExists? databaseName properties?       #createDatabase
    | 'CREATE' external='EXTERNAL'? 'TABLE' ifNotExists? tableName
        '(' element (',' element)* ','? ')' tableClauses                           #createTable
    | 'CREATE' 'TABLE' ifNotExists? tableName 'LIKE' source=tableName              #createTableLike
    | 'CREATE' 'TABLE' ifNotExists? tableName names? tableClauses as='AS' .+?      #createTableAs
    | 'CREATE' (replace='OR' 'REPLACE')? 'VIEW' ifNotExists? tableName viewColumns? comment?
        as='AS' .+?                                                                #createView
    | 'ALTER' 'VIEW' tableName (viewColumns? as='AS' .+? | 'MODIFY' comment)       #alterView
    | 'DROP' 'VIEW' ifExists? tableName ('RESTRICT' | 'CASCADE')?                  #dropView
    | 'CREATE' 'INDEX' ifNotExists? name 'ON' tableName indexBody                  #createIndex
    | 'DROP' ('DATABASE' | 'SCHEMA') ifExists? databaseName force='FORCE'?         #dropDatabase
    | 'DROP' 'TABLE' ifExists? tableName force='FORCE'?                            #dropTable
    | 'DROP' 'INDEX' ifExists? name 'ON' tableName                                 #dropIndex
    | 'CREATE' 'MATERIALIZED' 'VIEW' ifNotExists? name as='AS' .+?                 #createMaterialized
    | 'DROP' 'MATERIALIZED' 'VIEW' ifExists? name 'ON' tableName                   #dropMaterialized
    | 'SHOW' 'CREATE' 'MATERIALIZED' 'VIEW' name 'ON' tableName                    #showCreateMaterialized
    | 'SHOW' 'ALTER' 'TABLE' ('MATERIALIZED' 'VIEW' | 'ROLLUP')
        (('FROM' | 'IN') databaseName)? ('WHERE' 'TABLENAME' '=' STRING)?          #showMaterialized
    | 'DROP' 'CATALOG' 'RECYCLE' 'BIN' 'WHERE' STRING '=' NUMBER                   #erase
    | 'ALTER' 'TABLE' tableName tableAction                                        #alterTable
    | 'TRUNCATE' 'TABLE' tableName partitionNames? 'FORCE'?                        #truncate
    | 'RECOVER' 'DATABASE' databaseName recovery                                   #recoverDatabase
    | 'RECOVER' 'TABLE' tableName recovery                                         #recoverTable
    | 'RECOVER' 'PARTITION' name recovery 'FROM' tableName                         #recoverPartition
    | ('BACKUP' 'SNAPSHOT' tableName 'TO' | ('RESTORE' | 'CHECK') 'SNAPSHOT' tableName 'FROM')
        STRING ('ON' names)? properties?                                           #backup
    | 'BUILD' 'INDEX' name 'ON' tableName partitionNames?                          #buildIndex
    | 'ADMIN' 'COMPACT' 'TABLE' tableName partitionNames?
        ('WHERE' 'TYPE' '=' STRING)?                                               #compact
    | 'ANALYZE' 'TABLE' tableName names? analyzeOption*                            #analyzeTable
    | 'ANALYZE' 'DATABASE' databaseName analyzeOption*                             #analyzeDatabase
    | 'DROP' 'STATS' tableName                                                     #dropStats
    | 'SHOW' 'TABLE' 'STATS' tableName                                             #showTableStats
    | 'SHOW' 'COLUMN' 'CACHED'? 'STATS' tableName names?                           #showColumnStats
    | ('SHOW' | 'CANCEL') ('BUILD' 'INDEX' | 'ALTER' 'TABLE') .*?                  #job
    | 'USE' databaseName                                                           #use
    | accountStatement                                                             #account
    | 'SET' assignment (',' assignment)*                                           #set
    | 'SET' 'SESSION'? 'TRANSACTION' trait (',' trait)*                            #setTransaction
    | ('BEGIN' 'WORK'? | 'START' 'TRANSACTION' | ('COMMIT' | 'ROLLBACK') 'WORK'?)  #transactionStep
    | 'SHOW' ('DATABASES' | 'SCHEMAS') (('FROM' | 'IN') name)? (like | where)?     #showDatabases
    | 'SHOW' full='FULL'? ('TABLES' | views='VIEWS')
        (('FROM' | 'IN') databaseName)? (like | where)?                            #showTables
    | 'SHOW' 'CREATE' ('TABLE' | view='VIEW') tableName                            #showCreateTable
    | 'SHOW' 'PARTITIONS' 'FROM' tableName                                         #showPartitions
    | 'SHOW' 'TABLETS' 'FROM' tableName partitionNames?                            #showTablets
    | 'SHOW' ('INDEX' | 'INDEXES' | 'KEYS') ('FROM' | 'IN') tableName              #showIndexes
    | 'SHOW' 'DATA' ('FROM' tableName)?                                            #showData
    | 'SHOW' 'DYNAMIC' 'PARTITION' 'TABLES' (('FROM' | 'IN') databaseName)?        #showDynamicTables
    | 'SHOW' 'TRANSACTION' (('FROM' | 'IN') databaseName)?                         #showTransactions
    | 'SHOW' 'CATALOG' 'RECYCLE' 'BIN' ('WHERE' 'NAME' ('=' STRING | like))?       #showRecycleBin
    | ('DESC' | 'DESCRIBE' | 'SHOW' 'FULL'? 'COLUMNS' ('FROM' | 'IN')) tableName all='ALL'? #describe
    | 'SHOW' ('SESSION' | global='GLOBAL')? 'VARIABLES' (like | where)?            #showVariables
    | 'SHOW' 'WARNINGS'                                                            #showWarnings
    | 'HELP' (STRING | name*)                                                      #help
    | 'ADMIN'? 'SHOW' 'REPLICA' ('STATUS' | spread='DISTRIBUTION')
        'FROM' tableName partitionNames?                                           #showReplicas
    | clusterStatement                                                             #cluster
    | catalogStatement                                                             #catalog
    | routineStatement                                                             #routine
    ;

accountStatement
    : 'CREATE' 'USER' ifNotExists? user ('IDENTIFIED' 'BY' password=STRING)?
        ('DEFAULT' 'ROLE' word (',' word)*)?                                       #createUser
    | 'CREATE' 'ROLE' ifNotExists? word                                            #createRole
    | 'DROP' 'USER' ifExists? user                                                 #dropUser
    | 'DROP' 'ROLE' ifExists? word                                                 #dropRole
    | 'ALTER' 'USER' user 'IDENTIFIED' 'BY' password=STRING                        #setPassword
    | 'SET' 'PASSWORD' ('FOR' user)? '=' 'PASSWORD' '(' password=STRING ')'        #setPassword
    | ('GRANT' | 'REVOKE') name 'PRIVILEGES'? (',' name)* 'ON' part ('.' part)? ('.' part)?
        ('TO' | 'FROM') grantee                                                    #grantPrivileges
    | ('GRANT' | 'REVOKE') word (',' word)* ('TO' | 'FROM') user                   #grantRoles
    | 'SHOW' (all='ALL' 'GRANTS' | 'GRANTS' ('FOR' grantee)?)                      #showGrants
    | 'SHOW' 'ROLES'                                                               #showRoles
    ;

grantee : 'ROLE' word | user ;
user : word ('@' host=word)? ;
word : STRING | name ;
part : '*' | name ;

routineStatement
    : 'CREATE' 'ROUTINE' 'LOAD' job=tableName ('ON' table=name)?
        ('WITH' merge=('APPEND' | 'DELETE' | 'MERGE'))? (loadClause (',' loadClause)*)?
        properties? jobSource comment?                                             #createJob
    | 'ALTER' 'ROUTINE' 'LOAD' 'FOR' tableName (loadClause (',' loadClause)*)?
        properties? jobSource?                                                     #alterJob
    | ('PAUSE' | 'RESUME' | 'STOP') 'ROUTINE' 'LOAD' 'FOR' tableName               #controlJob
    | ('PAUSE' | 'RESUME') 'ALL' 'ROUTINE' 'LOAD'                                  #controlJob
    | 'SHOW' all='ALL'? 'ROUTINE' 'LOAD' ('FOR' tableName)? like?                  #showJobs
    ;

loadClause
    : 'COLUMNS' 'TERMINATED' 'BY' STRING                                           #separatorClause
    | 'COLUMNS' '(' (bracketed | ~('(' | ')'))+ ')'                                #columnsClause
    | 'PRECEDING' 'FILTER' formula                                                 #precedingClause
    | 'WHERE' formula                                                              #whereClause
    | 'DELETE' 'ON' formula                                                        #deleteClause
    | 'ORDER' 'BY' name                                                            #sequenceClause
    | partitionNames                                                               #partitionsClause
    ;

// Only its extent is found here. The parser of queries reads it.
formula : (bracketed | ~('(' | ')' | ',' | 'PROPERTIES' | 'FROM') | 'DISTINCT' 'FROM')+ ;
bracketed : '(' (bracketed | ~('(' | ')'))* ')' ;

jobSource : 'FROM' name propertyList ;

catalogStatement
    : 'CREATE' 'CATALOG' ifNotExists? name comment? 'PROPERTIES' propertyList      #createCatalog
    | 'ALTER' 'CATALOG' name 'SET' 'PROPERTIES' propertyList                       #alterCatalog
    | 'DROP' 'CATALOG' ifExists? name                                              #dropCatalog
    | 'REFRESH' 'CATALOG' name                                                     #refreshCatalog
    | 'SWITCH' name                                                                #switchCatalog
    | 'SHOW' 'CATALOGS' like?                                                      #showCatalogs
    | 'SHOW' create='CREATE'? 'CATALOG' name                                       #showCatalog
    ;

clusterStatement
    : 'SHOW' ('FRONTENDS' | backends='BACKENDS')                                   #showNodes
    | 'ADMIN'? 'SHOW' ('FRONTEND' 'CONFIG' | 'ADB_CONFIG') like?                   #showConfig
    | 'SHOW' 'ADB_CONFIG' 'KEY' '=' (STRING | name)                                #showSetting
    | 'ADMIN' 'SET' ('FRONTEND' | 'ALL' 'FRONTENDS') 'CONFIG' propertyList         #setConfig
    | 'SHOW' 'FULL'? 'PROCESSLIST'                                                 #showProcesses
    | 'KILL' ('QUERY' | 'CONNECTION')? (NUMBER | STRING)                           #kill
    | 'ALTER' 'SYSTEM' 'DECOMMISSION' 'BACKEND' nodes                              #decommission
    | 'CANCEL' 'DECOMMISSION' 'BACKEND' nodes                                      #cancelDecommission
    | 'ALTER' 'SYSTEM' 'DROP' role nodes force='FORCE'?                            #dropNodes
    | 'ALTER' 'SYSTEM' 'ADD' .*?                                                   #addNode
    ;

role : backend='BACKEND' | 'FRONTEND' | 'FOLLOWER' ;
nodes : node (',' node)* ;
node : STRING | NUMBER ;

viewColumns : '(' viewColumn (',' viewColumn)* ')' ;
viewColumn : name comment? ;

analyzeOption : 'WITH' ('SYNC' | 'SAMPLE' ('PERCENT' | 'ROWS') NUMBER) ;

ifExists : 'IF' 'EXISTS' ;
ifNotExists : 'IF' 'NOT' 'EXISTS' ;
like : 'LIKE' STRING ;
where : 'WHERE' .+? ;
partitionNames : ('PARTITION' | 'PARTITIONS') (names | name) ;
recovery : NUMBER? ('AS' name)? ;

tableAction
    : 'ADD' 'PARTITION' ifNotExists? partition                                     #addPartition
    | 'ADD' 'ROLLUP' name names                                                    #addRollup
    | 'ADD' 'PARTITIONS' series                                                    #addSeries
    | droppedPartition (',' droppedPartition)*                                     #dropPartitions
    | 'MODIFY' 'PARTITION' (name | names | '(' '*' ')') 'SET' propertyList         #modifyPartitions
    | 'RENAME' 'PARTITION' from=name 'TO'? to=name                                 #renamePartition
    | 'RENAME' 'TO'? name                                                          #renameTable
    | 'REPLACE' 'WITH' 'TABLE' name properties? force='FORCE'?                     #replaceTable
    | alteration (',' alteration)*                                                 #redefine
    ;

droppedPartition : 'DROP' 'PARTITION' ifExists? name force='FORCE'? ;

alteration
    : 'ADD' 'COLUMN' column position?                                              #addColumn
    | 'ADD' 'COLUMN' '(' column (',' column)* ')'                                  #addColumns
    | 'DROP' 'COLUMN' name                                                         #dropColumn
    | 'MODIFY' 'COLUMN' name comment                                               #commentColumn
    | 'MODIFY' 'COLUMN' column position?                                           #modifyColumn
    | 'RENAME' 'COLUMN' from=name 'TO'? to=name                                    #renameColumn
    | 'MODIFY' comment                                                             #commentTable
    | 'MODIFY' 'DISTRIBUTION' distribution                                         #modifyDistribution
    | 'SET' propertyList                                                           #setProperties
    | 'ADD' 'INDEX' ifNotExists? name indexBody                                    #addIndex
    | 'DROP' 'INDEX' ifExists? name                                                #removeIndex
    | 'DROP' 'ROLLUP' name                                                         #dropRollup
    ;

position : 'FIRST' | 'AFTER' name ;

assignment
    : (scope=('SESSION' | 'LOCAL' | 'GLOBAL' | 'ADB_CONFIG')? setting=name | VARIABLE) '='
        (STRING | minus='-'? NUMBER | name | name call=bracketed)
    | 'NAMES' characters=word ('COLLATE' word)?
    ;

trait : 'ISOLATION' 'LEVEL' name name? | 'READ' access=('ONLY' | 'WRITE') ;

element : 'INDEX' name indexBody | column ;
indexBody : names ('USING' kind=name)? properties? comment? ;
column : name type attribute* ;

type
    : name 'PRECISION'? ('(' (NUMBER (',' NUMBER)? | '*') ')')?
    | ('ARRAY' | 'MAP' | 'STRUCT') '<' .*? ('>' | '>>')
    ;

attribute
    : not='NOT'? 'NULL'                                                            #nullability
    | 'DEFAULT' value                                                              #defaultValue
    | comment                                                                      #columnComment
    | 'KEY'                                                                        #keyAttribute
    | ( 'SUM' | 'MIN' | 'MAX' | 'REPLACE' | 'REPLACE_IF_NOT_NULL'
      | 'BITMAP_UNION' | 'HLL_UNION'
      )                                                                            #aggregation
    | ( 'QUANTILE_UNION' | 'UNSIGNED' | 'PRIMARY' 'KEY'
      | 'AUTO_INCREMENT' ('(' NUMBER ')')? | 'ON' 'UPDATE' value
      )                                                                            #otherAttribute
    ;

tableClauses : tableClause* ;

tableClause
    : 'ENGINE' '='? name                                                           #engineClause
    | model=('DUPLICATE' | 'AGGREGATE' | 'UNIQUE') 'KEY' names                     #keyClause
    | comment                                                                      #commentClause
    | auto='AUTO'? 'PARTITION' 'BY' kind=('RANGE' | 'LIST') (names | '(' truncation ')')
        '(' (partitionItem (',' partitionItem)*)? ')'                              #partitionClause
    | 'PARTITION' 'BY' 'LIST' '(' transform (',' transform)* ')' '(' ')'           #transformClause
    | distribution                                                                 #distributionClause
    | properties                                                                   #propertiesClause
    ;

transform : (function=name '(' (NUMBER ',')? source=name ')') | source=name ;
truncation : 'DATE_TRUNC' '(' name ',' STRING ')' ;

partitionItem : 'PARTITION' ifNotExists? partition | series ;

series
    : 'FROM' '(' from=constant ')' 'TO' '(' to=constant ')' 'INTERVAL' NUMBER
        unit=('YEAR' | 'MONTH' | 'WEEK' | 'DAY' | 'HOUR')?
    ;

partition : name 'VALUES' partitionValues propertyList? distribution? ;

partitionValues
    : 'LESS' 'THAN' ('MAXVALUE' | tuple)                                           #lessThan
    | '[' lower=tuple ',' upper=tuple ')'                                          #interval
    | 'IN' '(' listKey (',' listKey)* ')'                                          #list
    ;

listKey : value | tuple ;
tuple : '(' value (',' value)* ')' ;

distribution : 'DISTRIBUTED' 'BY' ('HASH' names | 'RANDOM') ('BUCKETS' (NUMBER | auto='AUTO'))? ;

properties : 'PROPERTIES' propertyList ;
propertyList : '(' (property (',' property)* ','?)? ')' ;
property : key=STRING '=' constant ;

comment : 'COMMENT' '='? STRING ;

value
    : constant
    | emptySet='BITMAP_EMPTY'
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
       | '(' | ')' | '[' | '<' | '>' | '>>' | ',' | '.' | '=' | '+' | '-' | '*' | '@')
    ;

// The grammar of Tenon's SQL. Lists and operator chains that may be long are loops, so that they need no deep stack.
// A new keyword must also be added to nonReservedWord, nonAliasWord or reservedWord.
// A new alternative must be handled by an AstBuilder; GrammarCoverageTest checks that.
grammar TenonSql;

options { caseInsensitive = true; }

tokens { LAMBDA_ARROW }

singleStatement : statement ';'* EOF ;
singleType      : type EOF ;
singleMacro     : macroDefinition EOF ;

statement
    : query                                                                              # queryStatement
    | 'EXPLAIN' (explainOption* | '(' explainOption (',' explainOption)* ')') query      # explain
    | createPrefix 'TABLE' ifNotExists? qualifiedName
        ( '(' tableElement (',' tableElement)* ','? ')' tableClause* ('AS' query)?
        | columnNames? tableClause* 'AS' query
        | query)                                                                         # createTable
    | createPrefix 'TABLE' ifNotExists? qualifiedName 'LIKE' qualifiedName               # createTableLike
    | 'CREATE' unique='UNIQUE'? 'INDEX' (ifNotExists? name)? 'ON' qualifiedName indexKey # createIndex
    | 'DROP' 'INDEX' ifExists? name ('ON' qualifiedName)?                                # dropIndex
    | 'ALTER' 'TABLE' qualifiedName 'ADD' 'PARTITION' ifNotExists? partition tableClause? # addPartition
    | 'ALTER' 'TABLE' qualifiedName 'ADD' tableKey                                       # addKey
    | 'ALTER' 'TABLE' qualifiedName 'DROP' ('INDEX' | 'KEY') ifExists? name              # dropKey
    | 'ALTER' 'TABLE' qualifiedName 'ADD' 'COLUMN'? ifNotExists? columnDefinition        # addColumn
    | 'ALTER' 'TABLE' qualifiedName 'DROP' 'PARTITION' ifExists? name 'FORCE'?           # dropPartition
    | 'ALTER' 'TABLE' qualifiedName 'SET' 'PROPERTIES'? properties                       # setProperties
    | createPrefix 'VIEW' ifNotExists? qualifiedName columnNames? 'AS' query             # createView
    | createPrefix ('MACRO' | 'FUNCTION') ifNotExists? qualifiedName macroDefinition     # createMacro
    | createPrefix 'SEQUENCE' ifNotExists? qualifiedName sequenceOption*                 # createSequence
    | 'CREATE' ('SCHEMA' | 'DATABASE') ifNotExists? name                                 # createSchema
    | 'DROP' (kind=('TABLE' | 'VIEW' | 'SEQUENCE') | kind=('MACRO' | 'FUNCTION') 'TABLE'?)
        ifExists? qualifiedName ('CASCADE' | 'RESTRICT')?                                # dropRelation
    | 'DROP' ('SCHEMA' | 'DATABASE') ifExists? name (cascade='CASCADE' | 'RESTRICT')?    # dropSchema
    | 'USE' name                                                                         # use
    | 'ATTACH' 'DATABASE'? ifNotExists? url=(STRING | '?') 'AS' name
        ('(' attachOption (',' attachOption)* ')')?                                      # attach
    | 'DETACH' 'DATABASE'? ifExists? name                                                # detach
    | 'INSERT' ('INTO' | overwrite='OVERWRITE') 'TABLE'? qualifiedName
        (partitionNames | 'PARTITION' '(' dynamic='*' ')')?
        (columnNames | 'BY' matching=name)? query                                        # insert
    | 'UPDATE' joinedTables 'SET' assignment (',' assignment)* from? ('WHERE' expression)? # update
    | 'DELETE' qualifiedName? from ('USING' joinedTables)? ('WHERE' expression)?         # delete
    | 'TRUNCATE' 'TABLE'? qualifiedName partitionNames?                                  # truncate
    | ('BEGIN' ('TRANSACTION' | 'WORK')? | 'START' 'TRANSACTION')                        # begin
    | (commit='COMMIT' | 'ROLLBACK') ('TRANSACTION' | 'WORK')?                           # endTransaction
    | 'COPY' (qualifiedName columnNames? | '(' query ')') 'TO' path=(STRING | '?')
        ('WITH'? '(' copyOption (',' copyOption)* ')')?                                  # copy
    | 'COPY' qualifiedName columnNames? 'FROM' path=(STRING | '?')
        ('WITH'? '(' copyOption (',' copyOption)* ')')?                                  # copyFrom
    | ('DESCRIBE' | 'DESC') (query | 'TABLE'? source)                                    # describe
    | 'SHOW' 'COLUMNS' ('FROM' | 'IN') source                                            # showColumns
    | 'SHOW' 'TABLES' (('FROM' | 'IN') name)?                                            # showTables
    | 'SHOW' ('SCHEMAS' | 'DATABASES')                                                   # showSchemas
    | 'SHOW' 'CREATE' ('TABLE' | 'VIEW') qualifiedName                                   # showCreate
    | 'SHOW' subject=('FILES' | 'PARTITIONS' | 'INDEX' | 'INDEXES')
        (('FROM' | 'IN' | 'FOR')? 'TABLE'? qualifiedName)?                               # showLayout
    | 'SHOW' 'STATISTICS' ('FOR' | 'FROM')? source                                       # showStatistics
    | 'ANALYZE' 'TABLE'? source ('COMPUTE' 'STATISTICS')?                                # analyze
    | 'SHOW' 'PROFILE' ('FORMAT' '='? name)?                                             # showProfile
    | 'ADVISE' verify='VERIFY'? query                                                    # advise
    | 'COMPARE' 'JOINS' query                                                            # compareJoins
    | 'SHOW' 'VARIABLES' ('LIKE' STRING)?                                                # showVariables
    | 'SHOW' 'FUNCTIONS' ('LIKE' STRING)?                                                # showFunctions
    | 'SHOW' 'RULES' ('LIKE' STRING)?                                                    # showRules
    | 'SET' 'SESSION'? (name ('=' | 'TO') | 'TIME' 'ZONE') settingValue                  # setVariable
    | 'RESET' 'SESSION'? (name | 'TIME' 'ZONE')                                          # resetVariable
    ;

explainOption : 'ANALYZE' | 'FORMAT' '='? name ;
createPrefix  : 'CREATE' ('OR' replace='REPLACE')? temporary=('TEMP' | 'TEMPORARY')? ;
ifNotExists   : 'IF' 'NOT' 'EXISTS' ;
ifExists      : 'IF' 'EXISTS' ;
assignment    : qualifiedName '=' expression | columnNames '=' (valuesRow | '(' query ')') ;
copyOption    : label ('='? expression | '*')? ;
attachOption  : label '='? literal=(STRING | '?') ;
settingValue  : STRING | '-'? NUMBER | NUMBER_WITH_LETTERS | label ;

macroDefinition : '(' (macroParameter (',' macroParameter)*)? ')' 'AS' ('TABLE' query | expression) ;
macroParameter  : name (':=' expression)? ;
sequenceOption  : no='NO'? name (('WITH' | 'BY')? minus='-'? NUMBER)? ;

// Table definitions. As in Doris, a string or a constant may be written in double quotes.

tableKey
    : ('CONSTRAINT' constraint=name)?
        (primaryKey='PRIMARY' 'KEY' | unique='UNIQUE' ('KEY' | 'INDEX')? index=name? | ('KEY' | 'INDEX') index=name) indexKey
    ;

tableElement     : tableKey | columnDefinition ;
columnDefinition : name type columnOption* ;
indexKey         : ('USING' name)? '(' indexColumn (',' indexColumn)* ')' ('USING' name)? ('COMMENT' quotedText)? ;
indexColumn      : name ('ASC' | 'DESC')? ;
quotedText       : STRING | QUOTED_NAME ;

columnOption
    : 'NOT'? 'NULL' | 'PRIMARY' 'KEY' | 'UNIQUE' 'KEY'? | 'DEFAULT' value | 'COMMENT' quotedText
    ;

tableClause
    : 'ENGINE' '='? name                                                                 # engineClause
    | model=('DUPLICATE' | 'PRIMARY' | 'UNIQUE' | 'AGGREGATE') 'KEY' columnNames         # keyClause
    | 'COMMENT' '='? quotedText                                                          # commentClause
    | 'PARTITION' 'BY' ('RANGE' | list='LIST') columnNames
        '(' ('PARTITION' partition (',' 'PARTITION' partition)* ','?)? ')'               # partitionClause
    | 'DISTRIBUTED' 'BY' ('HASH' columnNames | 'RANDOM') ('BUCKETS' (NUMBER | 'AUTO'))?  # bucketClause
    | 'PROPERTIES' properties                                                            # propertiesClause
    ;

partition
    : name 'VALUES'
        ( 'LESS' 'THAN' (upper=valuesRow | name)
        | '[' lower=valuesRow ',' upper=valuesRow ')'
        | 'IN' '(' listPartitionKey (',' listPartitionKey)* ')'
        ) properties?
    ;

listPartitionKey : valuesRow | expression ;

partitionNames : ('PARTITION' | 'PARTITIONS') (columnNames | name) ;
properties     : '(' property (',' property)* ','? ')' ;
property       : key=quotedText '=' (literal=quotedText | NUMBER) ;

// Queries

query
    : ('WITH' recursive='RECURSIVE'? namedQuery (',' namedQuery)*)?
        intersection (unionOperator intersection)* orderBy? rowLimit?
    ;

namedQuery        : name columnNames? 'AS' ('NOT'? 'MATERIALIZED')? '(' query ')' ;
unionOperator     : (union='UNION' | 'EXCEPT' | 'MINUS') (all='ALL' | 'DISTINCT')? ('BY' byName=name)? ;
intersection      : queryPrimary (intersectOperator queryPrimary)* ;
intersectOperator : 'INTERSECT' (all='ALL' | 'DISTINCT')? ;

queryPrimary
    : ('SELECT' (distinct='DISTINCT' ('ON' '(' distinctOn=expressions ')')? | 'ALL')? straight='STRAIGHT_JOIN'?
        selectItems from? | from ('SELECT' distinct='DISTINCT'? selectItems)?)
        ('WHERE' where=expression)?
        ('GROUP' 'BY' (groupBy | allKeys='ALL'))?
        ('HAVING' having=expression)?
        ('WINDOW' namedWindow (',' namedWindow)*)?
        ('QUALIFY' qualify=expression)?
        ('USING' 'SAMPLE' sample)?
        ('DISTRIBUTE' 'BY' distributeBy=expressions)?                                    # select
    | 'VALUES' valuesRow (',' valuesRow)* ','?                                           # values
    | 'PIVOT' tablePrimary ('ON' pivotKey (',' pivotKey)*)? ('USING' pivotValues)?
        ('GROUP' 'BY' expressions)?                                                      # pivotQuery
    | 'UNPIVOT' tablePrimary 'ON' unpivotItems
        ('INTO' nameWord=name key=label ('VALUES' | valueWord=name) label (',' label)*)? # unpivotQuery
    | 'SUMMARIZE' (query | 'TABLE'? source)                                              # summarize
    | '(' query ')'                                                                      # nestedQuery
    ;

selectItems : selectItem (',' selectItem)* ','? ;

selectItem
    : (qualifiedName '.')? '*' excludeList? replaceList? renameList?                     # allColumns
    | expression alias?                                                                  # singleColumn
    ;

excludeList : 'EXCLUDE' (qualifiedName | '(' qualifiedName (',' qualifiedName)* ','? ')') ;
replaceList : 'REPLACE' '(' replacement (',' replacement)* ','? ')' ;
renameList  : 'RENAME' '(' replacement (',' replacement)* ','? ')' ;
replacement : expression 'AS' label ;

// A key binds tighter than IN, whose list gives the values that become columns.
pivotKey     : value pivotIn? ;
pivotIn      : 'IN' '(' (query | aliased (',' aliased)* ','?) ')' ;
pivotValues  : aliased (',' aliased)* ;
unpivotItems : 'COLUMNS' '(' '*' excludeList? ')' | aliased (',' aliased)* ','? ;
aliased      : expression alias? ;

sample       : sampleSize ('(' method=name (',' seed=NUMBER)? ')')? repeatable? | method=name? '(' sampleSize ')' repeatable? ;
sampleSize   : NUMBER (percent=('%' | 'PERCENT') | 'ROWS')? ;
repeatable   : 'REPEATABLE' '(' NUMBER ')' ;

// ROLLUP (...) and CUBE (...) are parsed as calls; GroupingAstBuilder recognizes them.
groupBy          : groupingElements ('WITH' (rollup='ROLLUP' | cube='CUBE') | groupingSets)? ;
groupingElements : groupingElement (',' groupingElement)* ','? ;
groupingSets     : 'GROUPING' 'SETS' '(' groupingElements ')' ;

groupingElement
    : '(' ')'                                                                            # emptyGrouping
    | groupingSets                                                                       # setsGrouping
    | expression                                                                         # expressionGrouping
    ;

valuesRow : '(' expressions ')' ;
orderBy   : 'ORDER' 'BY' sortItem (',' sortItem)* ','? ;
sortItem  : (expression | 'ALL') ('ASC' | descending='DESC')? ('NULLS' (nullsFirst='FIRST' | 'LAST'))? ;
rowLimit  : limit offset? | offset limit? ;
offset    : 'OFFSET' value ('ROW' | 'ROWS')? ;

limit
    : 'LIMIT' ('ALL' | (skip=value ',')? count=value)
    | fetch='FETCH' ('FIRST' | 'NEXT') count=value? ('ROW' | 'ROWS') 'ONLY'
    ;

// Tables and joins

from         : 'FROM' joinedTables ;
joinedTables : joinedTable (',' joinedTable)* ;

// Joins and their conditions nest like parentheses, as in "a JOIN b JOIN c ON x ON y". FromAstBuilder pairs them.
joinedTable : tablePrimary joinStep* ;

joinStep
    : joinOperator ('[' distribution=name ']')? tablePrimary                             # joinTo
    | 'ON' expression                                                                    # joinOn
    | 'USING' columnNames                                                                # joinUsing
    | 'PIVOT' '(' pivotValues 'FOR' (value pivotIn)+ ('GROUP' 'BY' expressions)? ')' tableAlias? # pivot
    | 'UNPIVOT' (('EXCLUDE' | include='INCLUDE') 'NULLS')?
        '(' (name | columnNames) 'FOR' key=label 'IN' '(' unpivotItems ')' ')' tableAlias? # unpivot
    ;

joinOperator
    : cross='CROSS' 'JOIN'
    | straight='STRAIGHT_JOIN'
    | positional='POSITIONAL' 'JOIN'
    | (natural='NATURAL' | asOf='ASOF')?
        ( 'INNER'?
        | ('LEFT' | 'RIGHT')? ('SEMI' | 'ANTI')
        | ('LEFT' | 'RIGHT' | 'FULL') 'OUTER'?
        ) 'JOIN'
    ;

tablePrimary
    : lateral='LATERAL'? '(' query ')' tableAlias? ('TABLESAMPLE' sample)?               # derivedTable
    | 'VALUES' valuesRow (',' valuesRow)* tableAlias                                     # valuesTable
    | '(' joinedTables ')' tableAlias?                                                   # nestedTable
    | 'LATERAL'? source ('WITH' ordinality='ORDINALITY')? partitionNames?
        ('TABLESAMPLE' sample tableAlias | tableAlias? ('TABLESAMPLE' sample)?)          # sourceTable
    ;

source
    : (STRING | '?')                                                                     # fileSource
    | qualifiedName '(' (argument (',' argument)* ','?)? ')'                             # functionSource
    | qualifiedName                                                                      # namedSource
    ;

argument   : (name ('=' | ':=' | '=>'))? expression ;
tableAlias : alias columnNames? ;

// Expressions. Within a rule, an earlier alternative binds tighter.

expressions : expression (',' expression)* ','? ;
expression  : conjunction ('OR' conjunction)* ;
conjunction : predicate ('AND' predicate)* ;

predicate
    : value                                                                              # plainValue
    | predicate not='NOT'? operator='BETWEEN' low=value 'AND' high=value                 # between
    | predicate not='NOT'? operator='IN' '(' (query | expressions) ')'                   # in
    | predicate not='NOT'? operator='IN' (qualifiedName | listLiteral)                   # inList
    | predicate not='NOT'? operator=('LIKE' | 'ILIKE') value ('ESCAPE' value)?           # like
    | predicate not='NOT'? operator=('REGEXP' | 'RLIKE') value                           # regexp
    | predicate comparisonOperator (all='ALL' | 'ANY' | 'SOME') '(' (query | expression) ')' # quantified
    | predicate comparisonOperator predicate                                             # comparison
    | predicate operator='IS' not='NOT'? 'DISTINCT' 'FROM' predicate                     # distinctFrom
    | predicate operator='IS' not='NOT'? ('NULL' | 'UNKNOWN' | truth=('TRUE' | 'FALSE')) # is
    | predicate ('ISNULL' | not='NOTNULL')                                               # postfixNull
    | 'NOT' predicate                                                                    # not
    ;

comparisonOperator : '=' | '==' | '<>' | '!=' | '<' | '<=' | '>' | '>=' | '<=>' ;

value
    : primary                                                                            # plainPrimary
    | value operator='[' expression ']'                                                  # subscript
    | value operator='[' first=expression? ':' last=expression? (':' step=expression)? ']' # slice
    | value operator='.' label                                                           # field
    | value operator=('->' | '->>') minus='-'? primary                                   # jsonArrow
    | value operator='::' type                                                           # postfixCast
    | operator=('-' | '+') value                                                         # sign
    | value operator='AT' 'TIME' 'ZONE' value                                            # atTimeZone
    | value operator=('^' | '**') value                                                  # arithmetic
    | value operator=('*' | '/' | '//' | '%') value                                      # arithmetic
    | value operator=('+' | '-') value                                                   # arithmetic
    | value operator=('||' | '&' | '|' | '<<' | '>>' | '&&' | '@>' | '<@') value         # arithmetic
    ;

primary
    : NUMBER                                                                             # number
    | STRING                                                                             # string
    | 'NULL'                                                                             # null
    | ('TRUE' | 'FALSE')                                                                 # boolean
    | '?'                                                                                # parameter
    | 'INTERVAL' intervalAmount UNIT                                                     # interval
    | (name timeZone? | 'DOUBLE' 'PRECISION') STRING                                     # typedLiteral
    | '(' query ')'                                                                      # subquery
    | '(' expressions ')'                                                                # parenthesized
    | 'ROW' '(' expressions ')'                                                          # row
    | 'ARRAY' '(' query ')'                                                              # arraySubquery
    | 'EXISTS' '(' query ')'                                                             # exists
    | 'CASE' subject=expression? whenClause+ ('ELSE' otherwise=expression)? 'END'        # case
    | ('CAST' | orNull='TRY_CAST') '(' expression 'AS' type ')'                          # cast
    | 'EXTRACT' '(' (name | STRING) 'FROM' expression ')'                                # extract
    | 'POSITION' '(' value 'IN' value ')'                                                # position
    | 'SUBSTRING' '(' value ('FROM' first=value ('FOR' length=value)? | 'FOR' length=value) ')' # substring
    | 'TRIM' '(' ('BOTH' | leading='LEADING' | trailing='TRAILING')?
        (characters=value? 'FROM')? subject=value ')'                                    # trim
    | functionName '(' (star='*' | (distinct='DISTINCT' | 'ALL')? callArguments orderBy? nullTreatment?)? ')'
        ('WITHIN' 'GROUP' '(' withinGroup=orderBy ')')?
        ('FILTER' '(' 'WHERE'? filter=expression ')')? (nullTreatment? 'OVER' (name | window))? # call
    | 'ARRAY'? listLiteral                                                               # list
    | '{' structEntry (',' structEntry)* ','? '}'                                        # struct
    | 'MAP' '{' (mapEntry (',' mapEntry)* ','?)? '}'                                     # map
    | qualifiedName                                                                      # column
    ;

listLiteral   : '[' (expressions ('FOR' name (',' name)? 'IN' list=expression ('IF' condition=expression)?)?)? ']' ;
callArguments : callArgument (',' callArgument)* ','? ;

// LambdaArrows tells a lambda's arrow from JSON's, which is spelled the same.
callArgument
    : ((name | columnNames) LAMBDA_ARROW | 'LAMBDA' name (',' name)* ':') expression     # lambda
    | name (':=' | '=>') expression                                                      # namedArgument
    | expression                                                                         # plainArgument
    ;

intervalAmount : minus='-'? (NUMBER | STRING | '?' | '(' expression ')' | qualifiedName) ;
whenClause     : 'WHEN' expression 'THEN' expression ;
structEntry    : (STRING | label) ':' expression ;
mapEntry       : expression ':' expression ;
functionName   : name | 'LEFT' | 'RIGHT' ;

namedWindow    : name 'AS' window ;
window         : '(' name? ('PARTITION' 'BY' expressions)? orderBy? frame? ')' ;
frame          : unit=('ROWS' | 'RANGE' | 'GROUPS') ('BETWEEN' frameBound 'AND' frameBound | frameBound) frameExclusion? ;
frameExclusion : 'EXCLUDE' ('CURRENT' 'ROW' | 'GROUP' | 'TIES' | 'NO' 'OTHERS') ;
nullTreatment  : (ignore='IGNORE' | 'RESPECT') 'NULLS' ;

frameBound
    : 'UNBOUNDED' ('PRECEDING' | 'FOLLOWING')
    | 'CURRENT' 'ROW'
    | value ('PRECEDING' | 'FOLLOWING')
    ;

elementType
    : ('STRUCT' | 'ROW') '(' fieldType (',' fieldType)* ','? ')'                         # structType
    | 'MAP' '(' type ',' type ')'                                                        # mapType
    | name ('PRECISION' | 'VARYING')? ('(' NUMBER (',' NUMBER)? ')')? timeZone?          # scalarType
    ;

type       : elementType listSuffix* ;
listSuffix : '[' NUMBER? ']' | 'ARRAY' ;
fieldType  : label type | type ;
timeZone   : (with='WITH' | 'WITHOUT') 'TIME' 'ZONE' ;

// Names

columnNames   : '(' name (',' name)* ','? ')' ;
qualifiedName : name ('.' label)* ;
alias         : 'AS' (label | STRING) | bareName ;
label         : name | reservedWord ;
name          : bareName | nonAliasWord ;
bareName      : WORD | QUOTED_NAME | nonReservedWord ;

// Keywords that can be a name anywhere.
nonReservedWord
    : UNIT | 'ADD' | 'ADVISE' | 'AGGREGATE' | 'ALTER' | 'ANALYZE' | 'AUTO' | 'BEGIN' | 'BUCKETS' | 'BY' | 'CASCADE' | 'COLUMN'
    | 'COLUMNS' | 'COMMENT' | 'COMMIT' | 'COMPARE' | 'COMPUTE' | 'CONSTRAINT' | 'COPY' | 'CUBE' | 'CURRENT' | 'DATABASE'
    | 'DATABASES' | 'DELETE' | 'DESCRIBE' | 'DISTRIBUTED' | 'DOUBLE' | 'DROP' | 'DUPLICATE' | 'ENGINE' | 'EXCLUDE'
    | 'EXPLAIN' | 'EXTRACT' | 'FILES' | 'FILTER' | 'FIRST' | 'FOLLOWING' | 'FORCE' | 'FORMAT' | 'GROUPING' | 'GROUPS'
    | 'HASH' | 'IF' | 'IGNORE' | 'INDEX' | 'INDEXES' | 'INSERT' | 'INTERVAL' | 'JOINS' | 'KEY' | 'LAST' | 'LESS' | 'LIST'
    | 'MATERIALIZED' | 'NEXT' | 'NO' | 'NULLS' | 'ONLY' | 'OTHERS' | 'OVERWRITE' | 'PARTITION' | 'PARTITIONS'
    | 'POSITION' | 'PRECEDING' | 'PRECISION' | 'PRIMARY' | 'PROFILE' | 'PROPERTIES' | 'RANDOM' | 'RANGE' | 'REPLACE' | 'RESET'
    | 'RESPECT' | 'RESTRICT' | 'ROLLBACK' | 'ROLLUP' | 'ROW' | 'ROWS' | 'SCHEMA' | 'SCHEMAS' | 'SESSION' | 'SET'
    | 'SETS' | 'SHOW' | 'START' | 'STATISTICS' | 'SUBSTRING' | 'TABLES' | 'TEMP' | 'TEMPORARY' | 'THAN' | 'TIES'
    | 'TIME' | 'TIMESTAMP' | 'TRANSACTION' | 'TRIM' | 'TRUNCATE' | 'TRY_CAST' | 'UNBOUNDED' | 'UNIQUE' | 'UNKNOWN'
    | 'UPDATE' | 'USE' | 'VARIABLES' | 'VARYING' | 'VERIFY' | 'VIEW' | 'WITHOUT' | 'WORK' | 'ZONE' | 'AT' | 'FUNCTIONS' | 'RECURSIVE'
    | 'ATTACH' | 'DETACH' | 'RULES' | 'ARRAY' | 'FUNCTION' | 'INCLUDE' | 'LAMBDA' | 'MACRO' | 'MAP' | 'ORDINALITY' | 'PERCENT'
    | 'RENAME' | 'REPEATABLE' | 'SAMPLE' | 'SEQUENCE' | 'STRUCT' | 'SUMMARIZE' | 'WITHIN'
    ;

// Keywords that can be a name, except as an alias without AS, where they start a clause or an operator.
nonAliasWord
    : 'ANTI' | 'ASOF' | 'DISTRIBUTE' | 'ESCAPE' | 'FETCH' | 'FULL' | 'ILIKE' | 'ISNULL' | 'MINUS' | 'NOTNULL' | 'OFFSET'
    | 'OVER' | 'PIVOT' | 'POSITIONAL' | 'QUALIFY' | 'REGEXP' | 'RLIKE' | 'SEMI' | 'TABLESAMPLE' | 'UNPIVOT' | 'WINDOW'
    ;

// Keywords that can be a name only as a label: after AS or a dot, or as the name of an option.
reservedWord
    : 'ALL' | 'AND' | 'ANY' | 'AS' | 'ASC' | 'BETWEEN' | 'BOTH' | 'CASE' | 'CAST' | 'CREATE' | 'CROSS' | 'DEFAULT'
    | 'DESC' | 'DISTINCT' | 'ELSE' | 'END' | 'EXCEPT' | 'EXISTS' | 'FALSE' | 'FOR' | 'FROM' | 'GROUP' | 'HAVING' | 'IN'
    | 'INNER' | 'INTERSECT' | 'INTO' | 'IS' | 'JOIN' | 'LATERAL' | 'LEADING' | 'LEFT' | 'LIKE' | 'LIMIT' | 'NATURAL'
    | 'NOT' | 'NULL' | 'ON' | 'OR' | 'ORDER' | 'OUTER' | 'RIGHT' | 'SELECT' | 'SOME' | 'STRAIGHT_JOIN' | 'TABLE' | 'THEN'
    | 'TO' | 'TRAILING' | 'TRUE' | 'UNION' | 'USING' | 'VALUES' | 'WHEN' | 'WHERE' | 'WITH'
    ;

// Tokens. The lexer accepts any input, so that a script can be split into statements before they are parsed.

SEMICOLON : ';' ;
COMMA     : ',' ;
OPEN      : '(' ;
CLOSE     : ')' ;
PARAMETER : '?' ;
ARROW     : '->' ;
FROM      : 'FROM' ;
JOIN      : 'JOIN' ;

UNIT
    : ( 'YEAR' | 'QUARTER' | 'MONTH' | 'WEEK' | 'DAY' | 'HOUR' | 'MINUTE' | 'SECOND' | 'MILLISECOND' | 'MICROSECOND'
      ) 'S'?
    ;

NUMBER              : (DIGITS ('.' DIGITS?)? | '.' DIGITS) ('E' [+-]? DIGITS)? ;
NUMBER_WITH_LETTERS : DIGITS ('.' DIGITS)? WORD ;
STRING              : (OPEN_STRING | OPEN_ESCAPE_STRING) '\'' ;
QUOTED_NAME         : OPEN_DOUBLE_QUOTE '"' | OPEN_BACKTICK '`' ;
WORD options { caseInsensitive = false; } : [\p{L}_] [\p{L}\p{M}\p{Nd}_$]* ;

LINE_COMMENT  : ('--' | '#') ~[\r\n]* -> skip ;
MYSQL_COMMENT : '/*!' (~'*' | '*'+ ~[*/])* '*'+ '/' ;
BLOCK_COMMENT : OPEN_COMMENT '*'+ '/' -> skip ;
SPACE options { caseInsensitive = false; } : [\p{White_Space}\u200B\uFEFF]+ -> skip ;

UNCLOSED   : (OPEN_STRING | OPEN_ESCAPE_STRING | OPEN_DOUBLE_QUOTE | OPEN_BACKTICK | OPEN_COMMENT '*'*) EOF ;
UNEXPECTED : . ;

fragment DIGITS             : [0-9]+ ('_' [0-9]+)* ;
fragment OPEN_STRING        : '\'' (~'\'' | '\'\'')* ;
fragment OPEN_ESCAPE_STRING : 'E\'' (~['\\] | '\\' . | '\'\'')* ;
fragment OPEN_DOUBLE_QUOTE  : '"' (~'"' | '""')* ;
fragment OPEN_BACKTICK      : '`' (~'`' | '``')* ;
fragment OPEN_COMMENT       : '/*' (~'*' | '*'+ ~[*/])* ;

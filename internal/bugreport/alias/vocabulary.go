package alias

// standardForms are the texts that every user of a cloud has in common.
const standardForms = `\b(?:` +
	// Regions and zones.
	`(?i:(?:africa|asia|australia|europe|me|northamerica|southamerica|us|af|ap|ca|cn|eu|il|mx|sa)-(?:gov-)?` + compass + `-?\d{1,2}(?:-?[a-f])?)` +
	`|(?i:` + compass + ` ?(?:us|europe|asia|india) ?\d?|(?:australia|brazil|canada|france|germany|japan|korea|norway|sweden|switzerland|uk) ?` + compass + `)` +
	// Dates, times and durations.
	`|\d{4}-\d\d-\d\d(?:T\d\d:\d\d:\d\d(?:\.\d+)?Z?)?|\d\d:\d\d:\d\dZ|(?:\d{1,8}(?:\.\d+)?(?:ms|[hms]))+|PT?(?:\d{1,5}[YMWDHS]T?)+` +
	// Predefined roles, IAM actions, Azure's resource providers and API versions.
	`|roles/[a-z]+\.[a-z][A-Za-z.]+|[a-z0-9]+:(?:Get|Put|List|Describe|Create|Delete|Update|Assume|Invoke|Send|Receive|Publish|Decrypt|Encrypt)[A-Za-z]*` +
	`|Microsoft\.[A-Z][A-Za-z]+|v\d(?:alpha|beta)\d` +
	`)\b`

const compass = `(?:(?:north|south)?(?:east|west|central)|north|south)`

// vocabulary holds the words of URLs, ids, policies and common settings, and
// the names that are too common to tell one user from another.
const vocabulary = `
http https www ssh git gs ref com org net io api apis alpha beta arn aws gcp goog google azure terraform tofu tf json yaml yml zip txt conf sh
application text plain html xml bin bash usr var etc tmp home src out latest stable main master this default example test
prod production dev development stage staging env environment team owner app name id key value type true false null none all any auto
project location region zone global regional zonal multi instance cluster network subnetwork subnet subscription resource group provider
folder organization account service user member domain role policy policies principal viewer editor admin reader writer root
compute storage bucket object topic queue table dataset database db sql image family families disk snapshot address addresses gateway router route
firewall forwarding rule attachment backend frontend target pool node profile template function secret version crypto ring vault virtual machine
interface security managed identity identities operation module modules data config log logs metric alarm certificate repository developer
iam sts kms sns sqs ec ecs eks ecr rds elb lambda vpc sg ami igw nat eni vol rtb acl dns ip ipv tcp udp icmp tls ssl grpc sha md rsa ecdsa aes
statement sid effect action condition not string like equals bool source allow deny block accept reject drop forward redirect ingress egress
inbound outbound internal external public private enabled disabled enable disable on off yes no always never required optional manual automatic
standard premium basic free shared dedicated small medium large xlarge micro nano highmem highcpu pd ssd hdd gp balanced primary secondary replica
read write create update delete get put post list only full static dynamic immediate pending reboot active inactive running stopped ready
system assigned local remote linux windows ubuntu debian postgres postgresql mysql redis valkey aurora python nodejs java docker kubernetes
mon tue wed thu fri sat sun daily weekly monthly hourly cron rate minute hour day utc mi gi mb gb tb cpu memory sum average minimum maximum
alias amz server side encryption cloudfront origin access secure transport port host path header content cache control
us eu asia europe a an and the of for to in is by with from provisioned sensitive
`

//! How providers and relays word each cause. The first row that matches decides.
//!
//! To teach the guard a wording, add it to a row's pattern and to its examples. Patterns see lower case, with a space
//! for each underscore and in each camel-case name. A test runs every example under statuses and codes that mislead.

use super::Cause;
use crate::language::cue::Cue;

pub struct Row {
    pub cause: Cause,
    pub wording: Cue,
    #[cfg_attr(not(test), expect(dead_code, reason = "only the test reads them"))]
    pub examples: &'static [&'static str],
}

pub fn plain_cause(evidence: &str) -> Option<Cause> {
    first(&PLAIN, evidence)
}

pub fn vague_cause(evidence: &str) -> Option<Cause> {
    first(&VAGUE, evidence)
}

/// Whether only paying helps, whatever time the message names.
pub fn asks_for_money(evidence: &str) -> bool {
    MONEY.is_in(evidence)
}

pub static MONEY: Cue =
    Cue::new(r"balance|funds|top[ -]up|recharge|payment|arrear|overdue|expired", "余额|充值|欠费|续费|[到过]期");

/// Whether it gives two large numbers, speaks of a limit, and counts tokens other than those of the output.
pub fn sets_tokens_against_limit(evidence: &str) -> bool {
    evidence.matches("token").count() > OUTPUT_TOKENS.ranges(evidence).count()
        && LIMIT.is_in(evidence)
        && COUNT.ranges(evidence).count() >= 2
}

pub static OUTPUT_TOKENS: Cue = Cue::new(r"(max|output|completion|new|budget) tokens", "");
pub static LIMIT: Cue =
    Cue::new(r"limit|\bmax|exceed|>|allow|at most|support|greater than|more than", "上限|限制|最[大多]|超[出过]|大于");
/// Of the size of a context, which a year, an error's number and an id are not.
pub static COUNT: Cue = Cue::new(r"\b(\d{1,3}(,\d{3})+|\d{5,7}|4096|8192|\d{2,4}k)\b", "");

fn first(rows: &[Row], evidence: &str) -> Option<Cause> {
    rows.iter().find(|row| row.wording.is_in(evidence)).map(|row| row.cause)
}

/// Wordings that mean the same under any status.
pub static PLAIN: [Row; 25] = [
    // These quote the frame, whose text could say anything.
    Row {
        cause: Cause::BrokenStream,
        wording: Cue::new(
            r"malformed (server-sent|sse|frame|chunk|stream)|could not parse .{0,20}sse|sse contains invalid json",
            "",
        ),
        examples: &[
            "Error reading response: malformed server-sent event JSON.",
            "Could not parse SSE event: data=no balance",
        ],
    },
    // The model garbled a call, and seldom does so twice.
    Row {
        cause: Cause::BrokenStream,
        wording: Cue::new(
            r"tool input is (invalid|not valid) json|malformed function call|tool use failed|(error parsing|failed to parse) tool call",
            "",
        ),
        examples: &[
            "DeepSeek Messages stream: tool input is invalid JSON",
            "Provider stopped with: MALFORMED_FUNCTION_CALL",
            "Provider finish_reason: function_call_filter: MALFORMED_FUNCTION_CALL",
            "error parsing tool call: unexpected end of input",
        ],
    },
    // A policy of fair use is no content policy.
    Row {
        cause: Cause::RateLimit,
        wording: Cue::new(r"request (frequency|rate) (\w+ ){1,2}(limited|restricted)", "公平使用.{0,12}频率"),
        examples: &[
            "[1313][Your usage does not comply with the Fair Usage Policy, and your request frequency has been limited.]",
            "当前使用模式不符合公平使用政策，请求频率已受到限制，详见自动续费协议",
        ],
    },
    // The check failed, not what it checks.
    Row {
        cause: Cause::ServerFault,
        wording: Cue::new(
            r"(moderation|filter|safety|auth\w*|billing|quota|balance) (service|server|backend|check|lookup) (is )?(temporarily )?(unavailable|down|timed out|timeout)",
            r"(审核|鉴权|认证|计费|风控)(服务|系统|接口)(暂时?)?(异常|不可用|超时|繁忙)|(查询|获取)(用户)?(余额|额度)(失败|超时)",
        ),
        examples: &["The moderation service is temporarily unavailable", "内容审核服务超时"],
    },
    Row {
        cause: Cause::Filtered,
        wording: Cue::new(
            r"content[ -]?(filter|polic|moderation|management|safety|security|review|screening|exists risk|risk|violation|blocked)|data inspection|moderation|guardrail|\bflagged|blocklist|risk control|responsible ai
            |(sensitive|prohibited|forbidden|banned|blocked|restricted|inappropriate|unsafe|harmful|disallowed|illegal|offensive|objectionable) (key)?(words?|terms?|content|information|material|topics?|language|phrases?)
            |(input|output|content|text|prompt)( \w+)? sensitive|safety (system|filter|polic|reason|setting|check|classifier|guideline|review)|(word|keyword|profanity) filter|high[ -]risk
            |violat\w+ .{0,40}(polic|guidelines|terms|rules|regulations)|policy violation|usage polic|acceptable use|(prompt|response|output|content|candidate) (was |is |has been )?(blocked|filtered|censored)
            |(reason|stopped with):? (sensitive|safety|refusal|recitation|spii)|model (refused|declined)
            |(contain|includ|detect)\w* .{0,20}\b(words?|terms?|content|phrases?|topics?) .{0,12}(not (allowed|permitted)|blocked|banned|prohibited)|blocked (by|for|due to) .{0,20}(filter|polic|safety|rule)|censor",
            r"敏感|违禁|违规|违法|不合规|屏蔽词|禁用词|不当(内容|言论|信息)|(不安全|不适当|不适宜|不良|有害|非法|受限)的?(内容|信息|词)|(内容|安全|合规)(审核|审查|过滤|检测|策略|政策|风险)|审核(未|不)通过|未通过.{0,4}审[核查]
            |风控|高风险|违反.{0,12}(政策|规定|规范|条款|法规|协议)|(内容|关键词|提示词).{0,8}(拦截|屏蔽|过滤)|不符合.{0,8}(法规|政策)|(包含|含有|涉及).{0,8}(不允许|禁止|政治|色情|暴力)|涉[政黄暴]|被.{0,6}(拦截|屏蔽)",
        ),
        examples: &[
            "The request contains sensitive words.",
            "sensitive_words_detected",
            "Provider finish_reason: content_filter",
            "Content Exists Risk",
            "DataInspectionFailed: the input may hold inappropriate content",
            "Your prompt was flagged as violating our usage policy. Please try again with another.",
            "The request was turned down because it was considered high risk",
            "Provider stopped with: SAFETY",
            "output new_sensitive (1027)",
            "输入或生成的内容可能包含不安全或敏感内容，请修改后重试",
            "Your message includes a term that is not allowed.",
            "内容包含不允许的词汇",
            "请求未通过内容审核",
            "您的提问命中关键词，已被拦截",
        ],
    },
    // A context window is no window of time, and no wait lets through a request that is larger than a minute's allowance.
    Row {
        cause: Cause::ContextFull,
        wording: Cue::new(r"context[ -](length|window|size)|request too large for", "上下文(长度|窗口)"),
        examples: &[
            "context window exceeds limit",
            "Request too large for m-1 on tokens per min (TPM): Limit 30000, Requested 41000.",
        ],
    },
    // Before allowances, balances and contexts, whose words these limits borrow.
    Row {
        cause: Cause::RateLimit,
        wording: Cue::new(
            r"per[ -](min|sec)|/min\b|\b([rt]pm|[io]tpm|qp[sm])\b|concurren|simultaneous|parallel requests|in[ -]flight|too many tokens, please wait",
            r"每(分钟?|秒)|[^0-9][0-9] ?分钟内|并发",
        ),
        examples: &[
            "Quota exceeded for metric 'Generate requests per minute'",
            "This would exceed the limit of 80,000 input tokens per minute. Reduce the prompt length or try later.",
            "This request would exceed your available credits given your current in-flight requests. Retry, or add credits.",
            "in_flight_budget_exhausted",
            "Your account reached max concurrency: 1",
            "您已达到请求数限制：1分钟内最多请求10次",
            "当前并发数过高，已超出配额",
        ],
    },
    Row {
        cause: Cause::QuotaRenews,
        wording: Cue::new(
            r"(daily|weekly|monthly)( [\w-]+){1,2} (\w+ ){0,2}(exceeded|exhausted|reached|used up|spent)|(calls|requests|tokens) ?(/|a) ?(day|week|month)
            |(hourly|daily|weekly|monthly|today's|\d+[ -]?(h|hours?|days?)|\b(hour|week|month)|window|this (week|month|period)'s)( [\w-]+){0,3} (limit|quota|allowance|budget|cap|credits?)\b|per[ -](hour|day|week|month)|\b[rt]pd\b
            |(limit|quota|allowance|budget|credits?|requests|tokens).{0,30} (for|of|in) (today|the day|(this|the|the current) (\w+ )?(hour|day|week|month|period|window|cycle))|usage (limit|cap)|(hit|reached) your (session |plan |free )?limit|session limit
            |(quota|allowance|credits?|usage)\b.{0,60}\b(reset|renew|refresh|refill|replenish)e?s\b|will (be )?(reset|renew|refresh)",
            r"([今本当每单][日天周月]|小时|[0-9] ?天|周期|时段|窗口).{0,14}(额度|配额|限额|上限|次数|用量|用[完尽]|耗尽)|[日周月](额度|配额|限额)|(额度|配额|限额|用量|次数).{0,40}(重置|恢复|刷新)|使用上限|明[天日]再",
        ),
        examples: &[
            "Usage limit reached for 5 hour.",
            "You have used up your daily token allowance",
            "Rate limit exceeded: free-models-per-day",
            "You've hit your limit",
            "No requests left for this month",
            "已达到 5 小时的使用上限",
            "今日免费额度已用完",
            "额度已耗尽，将在下个周期重置",
            "Throttling.AllocationQuota: month allocated quota exceeded.",
            "hour allocated quota exceeded",
            "Your plan's 1-week quota has been exhausted",
            "Rate limited: monthly usage has been exceeded",
            "Too many requests: a trial key is limited to 1000 API calls / month",
        ],
    },
    Row {
        cause: Cause::NoBalance,
        wording: Cue::new(r"free allocated quota", ""),
        examples: &["Throttling.AllocationQuota: Free allocated quota exceeded."],
    },
    // DashScope calls a minute's tokens a quota, in OpenAI's words for an empty account. Only its link differs.
    Row {
        cause: Cause::RateLimit,
        wording: Cue::new(r"throttling\.|allocated quota|#(token|rate)-limit", ""),
        examples: &[
            "Throttling.AllocationQuota",
            "Allocated quota exceeded, please increase your quota limit.",
            "You exceeded your current quota, please check your plan and billing details. See: https://example.com/error-code#token-limit",
        ],
    },
    Row {
        cause: Cause::NoBalance,
        wording: Cue::new(
            r"(insufficient|not enough|no|out of|more|zero|negative|low|exhausted|used|spent)( (up|all|its|of|your|user|account|available|remaining|token|api|prepaid|the|free))* (quota|balance|credits?|funds|budget|allowance|points)\b
            |\b(quota|balance|credits?|funds|budget|allowance|wallet|free tier)\b[^.\n]{0,30}(exceeded|exhausted|depleted|too low|not enough|insufficient|used up|r[au]n out|spent|consumed|empty|reached|negative|zero|\b0 (remaining|left))|out of (tokens|requests)
            |(exceed\w*|reached) (\w+ ){0,3}(quota|budget|allowance)|(spend\w*|billing|credit|key|hard) (limit|cap)|payment (required|failed|overdue)|arrear|overdue|unpaid|good standing
            |(plan|subscription|trial|package) (has |is )?(expired|ended|inactive)|no active (plan|subscription)|billing (is )?(not active|disabled|not enabled)|pre[ -]?consume",
            r"(余额|额度|配额|积分|点数|资源包|余量|体验金|赠金|套餐).{0,6}(不足|不够|用[尽完光]|耗尽|为 ?[0零负]|超[限出]|上限)|次数.{0,3}(不足|用[尽完光]|耗尽)|(没有|无)(可用|剩余|足够)?的?(余额|额度|资源包)|超[出过].{0,4}(额度|配额|预算)|欠费|预扣费|(套餐|订阅|会员|试用).{0,4}([到过]期|失效)",
        ),
        examples: &[
            "Insufficient Balance",
            "insufficient_user_quota",
            "You exceeded your current quota, please check your plan and billing details.",
            "Your credit balance is too low to use the API.",
            "This request requires more credits, or fewer max_tokens.",
            "token quota is not enough",
            "Budget has been exceeded! Current cost: 10.2",
            "This token has used its allowance.",
            "Arrearage: access denied",
            "账户已无余额",
            "账户余额不足，请充值后再试",
            "预扣费额度失败, 用户剩余额度: ¥0.2",
            "该令牌额度已用尽",
            "您的套餐已到期",
        ],
    },
    // A shorter history does not mend an output limit that is set too high, or one picture that is too large.
    Row {
        cause: Cause::Rejected,
        wording: Cue::new(
            r"^[^+]{0,50}max (\w+ )?tokens'?`?:? (must|should|value|\d+ >|is too large: \d+\. this model supports)|(range of|invalid) max (\w+ )?tokens|image (\w+ )?(exceeds|is too large|too large)|(name|description|id)'?: string too long",
            r"max tokens.{0,6}(非法|范围|不合法)|图片.{0,4}(过大|太大|超)",
        ),
        examples: &["Range of max_tokens should be [1, 8192]", "image exceeds 5 MB maximum", "max_tokens 参数非法"],
    },
    Row {
        cause: Cause::ContextFull,
        wording: Cue::new(
            r"context[ -](limit|overflow|is full)|max(imum)? (model|input|prompt|sequence|seq) (len|tokens|size)|range of input length|too many (\w+ )?tokens|token limit (exceeded|reached)|model token limit
            |\b(input|prompt|messages?|conversation|context|history|request|text|content|query|payload|entity|body)( \w+){0,2} too (long|large|big)
            |\b(input|prompt|messages?|conversation|history|token count|tokens|length)\b[^.\n]{0,40}(exceed\w*|longer than|larger than|over) [^.\n]{0,30}(max|length|limit of \d|(token|input|size|model's|model) limit)
            |\b(input|prompt|messages?|request|body|payload) (\w+ )?(size|length)\b[^.\n]{0,24}exceed|tokens exceeds? the model('s)? spec|max(imum)? (bytes|size) (to|of|for) (the )?request
            |(reduce|shorten) (the |your )?(length|prompt|input|conversation|messages)|(not|n't) fit in|(input|prompt|conversation) (exceeds|is over) [\d,.]+k? (tokens|char)|start a new (conversation|chat|session)|too many messages",
            r"(输入|上下文|提示词?|对话|会话|消息|内容|文本|请求体?|历史|prompt|tokens?).{0,8}([过太超]长|[过太]大)|(长度|上下文|tokens? ?[总数]|字符?数).{0,10}(超[出过限]|已满|溢出|上限)
            |超[出过].{0,16}(长度|上下文|窗口|最大.{0,4}(token|输入))|(缩短|精简|减少|压缩)(对话|输入|上下文|提示词|历史)|(轮数|消息数?)过多|(开启?|新建)新?的?[对会]话|单次.{0,4}最多.{0,12}token",
        ),
        examples: &[
            "This model's maximum context length is 65536 tokens. However, you requested 70112 tokens.",
            "prompt is too long: 210000 tokens > 200000 maximum",
            "The input token count (1200000) exceeds the maximum number of tokens allowed",
            "Range of input length should be [1, 129024]",
            "Invalid request: Your request exceeded model token limit: 262144",
            "the request exceeds the available context size, try increasing it",
            "The decoder prompt is longer than the maximum model length of 32768",
            "Request Entity Too Large",
            "Input token length too long",
            "total message size 5943865 exceeds limit 2097152",
            "prompt tokens + max_tokens exceeds the model specification",
            "Total message token length exceed model limit (10000000 tokens).",
            "InvalidParameter: Exceeded limit on max bytes to request body : 6291456",
            "输入内容过长，超出了模型的长度限制",
            "Input exceeds 128k tokens",
            "对话轮数过多，请开启新对话",
            "Prompt 超长",
            "请求的 token 数超过长度上限，请稍后重试",
        ],
    },
    // The relay's own accounts are busy or out, which is not the user's key.
    Row {
        cause: Cause::Overloaded,
        wording: Cue::new(
            r"no (available|healthy|idle) (upstream|accounts?|keys?|providers?|backends?|workers?|servers?|slots?|instances?)|no (deployments|instances|slots?) available|cooling down|all .{0,20}(busy|cooldown)",
            r"(无|没有)(可用|空闲)的?(账号|账户|上游|节点|资源|实例)|号池|冷却中",
        ),
        examples: &["no healthy upstream", "No available accounts", "暂无可用账号"],
    },
    Row {
        cause: Cause::UnknownModel,
        wording: Cue::new(
            r"\bmodel( name| id)?:?( [^ ]+)? (is |was |has been )?(not found|does ?n[o']t exist|not exist|not supported|unknown|invalid|deprecated|decommissioned|retired|discontinued|disabled|not open|no longer)|models/[^ ]+ is not found
            |(unknown|invalid|unsupported|no such|not a valid|not found the|no configured|could not find( the)?) model\b|no (endpoints|allowed providers|available channels?)|access to (the |this )?model|model (\w+ )?not (allowed|configured)",
            r"模型.{0,40}(不存在|未找到|已下线|已下架|已停用|已弃用|未开通|未配置)|(不存在|不支持|未知|无效)的?(该|此)?模型|(找不到|未找到|没有找到|无权(使用|访问)).{0,4}模型|(无可用|没有可用)的?渠道|可用渠道不存在",
        ),
        examples: &[
            "The model `m-9` does not exist or you do not have access to it.",
            "Model Not Exist",
            "model_not_found",
            "No endpoints found for acme/m-9.",
            "models/m-9 is not found for API version v1beta",
            "当前分组 default 下对于模型 m-9 无可用渠道",
            "模型不存在，请检查模型代码",
            "该令牌无权使用模型：m-9",
        ],
    },
    Row {
        cause: Cause::BadKey,
        wording: Cue::new(
            r"(invalid|incorrect|expired|missing|wrong|revoked|bad|no) (x-)?(api[ -]?key|(access|auth|bearer) token|credentials?|authentication|authorization|auth )|(invalid|expired) token($|[^ ]| \()
            |\b(api[ -]?key|key|access token|token|credentials?) (provided )?(is |are |has |have |was )?(been )?(invalid|not valid|incorrect|expired|disabled|revoked|deactivated|suspended)|unauthori[sz]ed|unauthenticated|authentication (fail|error|required)
            |(account|organization|user|project|workspace) (\w+ ){0,2}(disabled|deactivated|suspended|banned|locked|terminated)|(country|region|location|territory) (is )?not supported|unsupported (country|region)|not available in your (country|region)",
            r"(令牌|密钥|秘钥|凭证|key|token) ?.{0,3}(无效|过期|失效|禁用|不可用|不正确|错误|不存在|非法)|(无效|错误|未提供)的? ?(令牌|密钥|秘钥|凭证|api ?key)|(鉴权|认证|身份验证|令牌验证)(失败|未通过)|未授权|未登录
            |(账[号户]|用户).{0,4}(封禁|禁用|停用|冻结|锁定)|实名认证|白名单|(地区|区域)不(支持|可用)",
        ),
        examples: &[
            "Incorrect API key provided: sk-***",
            "invalid x-api-key",
            "API key not valid. Please pass a valid API key.",
            "Authentication Fails",
            "This organization has been disabled.",
            "User location is not supported for the API use.",
            "无效的令牌",
            "该令牌状态不可用",
            "用户已被封禁",
        ],
    },
    Row {
        cause: Cause::Overloaded,
        wording: Cue::new(
            r"overload|(at|over|no|out of|insufficient) capacity|capacity (exceeded|limit)|high (demand|load|traffic)|heavy (load|traffic)|\bbusy\b|saturated|insufficient system resource|queue is full|loading model|model is (\w+ )?(loading|warming)
            |(service|server|temporarily|currently) (is )?unavailable|maintenance|currently unable to handle",
            r"负载|饱和|过载|繁忙|拥[挤堵]|[过太正]忙|(访问量|请求量|流量|人数|压力)[过较太][大多高]|(资源|算力)(不足|紧张)|排队|高峰|暂时?不可用|服务不可用|维护",
        ),
        examples: &[
            "The model is overloaded. Please try again later.",
            "Provider finish_reason: insufficient_system_resource",
            "Service Temporarily Unavailable",
            "Loading model",
            "当前分组上游负载已饱和，请稍后再试",
            "该模型当前访问量过大",
        ],
    },
    Row {
        cause: Cause::RateLimit,
        wording: Cue::new(
            r"rate[ -]?limit|too many requests|throttl|too (frequent|fast|quickly)|slow down|resource (has been )?exhausted|request (rate|limit)",
            r"频繁|频率|限流|限速|速率|请求(过多|太多|[过太]快|数限制)",
        ),
        examples: &[
            "Rate limit reached",
            "RESOURCE_EXHAUSTED",
            "m-1 is temporarily rate-limited upstream",
            "Too many requests. Add credits for a higher limit.",
            "请求过于频繁，充值可提高限额",
        ],
    },
    // After rate limits, which give the same advice.
    Row {
        cause: Cause::NoBalance,
        wording: Cue::new(
            r"recharge|top[ -]up|(add|buy|purchase) (credits|funds)|upgrade (your plan|to continue)",
            "充值|续费|(升级|购买)套餐|次数.{0,4}上限",
        ),
        examples: &["Please top up to go on", "请先充值", "调用次数已达上限"],
    },
    Row {
        cause: Cause::Rejected,
        wording: Cue::new(
            r"(unsupported|unknown|unrecognized|invalid|missing( required)?|unexpected) (request )?(parameter|param|argument|field|schema|role|variant|signature)|extra inputs|field required|failed to deserialize the json body
            |(does not|doesn't) support (\w+ )?(tool|function|image|vision|reasoning|thinking|system)|must be (passed back|followed by|a response to)|without .?tool result|roles must alternate|tool choice.{0,20}requires",
            r"参数.{0,8}(错误|有误|非法|无效|不合法|不正确|缺失)|(无效|非法|不支持|缺少)的?.{0,4}参数|请求格式(错误|有误|不正确)|不支持(工具|函数|图[片像])",
        ),
        examples: &[
            "Unsupported parameter: 'timeout'",
            "The reasoning_content in thinking mode must be passed back",
            "tool_use ids were found without tool_result blocks",
            "m-1 does not support tools",
            "API 调用参数有误，请检查文档",
        ],
    },
    Row {
        cause: Cause::Timeout,
        wording: Cue::new(r"\btimed?[ -]?out|etimedout|deadline exceeded|took too long|not respond in time", r"超时"),
        examples: &["The request timed out.", "Gateway Time-out", "context deadline exceeded", "上游响应超时"],
    },
    Row {
        cause: Cause::EmptyReply,
        wording: Cue::new(
            r"empty (response|reply|completion|stream|output)|(response|reply|completion) (is|was) empty|(returned|with) no (content|response|choices|candidates|output)|no (candidates|choices) returned",
            r"空(响应|回复)|(响应|回复|返回)(内容|结果)?为空|返回了?空|未返回(任何)?内容",
        ),
        examples: &["received an empty response from upstream", "上游返回内容为空"],
    },
    Row {
        cause: Cause::BrokenStream,
        wording: Cue::new(
            r"\bstream(ing)? (\w+ )?(error|failed|ended|closed|interrupted|disconnected|terminated|broke|reset|truncated)|(error|failed) (\w+ )?(read|decod|pars|process)\w* (\w+ ){0,2}(stream|response|chunk)|read (response|error)
            |unexpected (eof|end of (stream|file))|premature|incomplete (chunked|stream|response|read)|mid-?stream|finish reason: (\w+ )?(error|abort|interrupted)",
            r"(流|响应|传输|输出|生成).{0,4}(中断|断开|截断|不完整)|(读取|解析).{0,4}(响应|流).{0,3}(失败|错误|出错)|流.{0,4}(错误|异常|失败)|断流",
        ),
        examples: &[
            "stream_read_error",
            "Provider finish_reason: error",
            "Stream ended without finish_reason",
            "error decoding response body",
            "上游流式响应中断",
        ],
    },
    Row {
        cause: Cause::Connection,
        wording: Cue::new(
            r"connect(ion)? (\w+ ){0,2}(error|reset|refused|closed|failed|failure|lost|aborted|terminated|dropped)|(failed|unable|could not|cannot) (to )?(connect|reach)|network (error|failure)|unreachable|fetch failed|do request failed|socket hang ?up
            |\b(econn\w+|enotfound|epipe|eai again)\b|broken pipe|other side closed|closed the connection|disconnected|no such host|dial tcp|handshake|^terminated$",
            r"(连接|网络).{0,6}(失败|错误|异常|中断|断开|重置|拒绝|波动|不稳定)|无法连接|请求上游.{0,4}失败",
        ),
        examples: &[
            "Connection error.",
            "read tcp: connection reset by peer",
            "upstream error: do request failed",
            "网络错误",
        ],
    },
    Row {
        cause: Cause::ServerFault,
        wording: Cue::new(
            r"internal (server |service )?error|bad gateway|server had an error|server is down|panic detected|out of memory|engine (is )?dead",
            r"(内部|服务器?|服务端|系统|网关|渠道|推理)(错误|异常|故障|出错)|开小差",
        ),
        examples: &["Internal Server Error", "Bad Gateway", "CUDA out of memory", "服务内部错误，请稍后重试"],
    },
];

/// Wordings that gateways put on any error, so that they count only where there is no status.
pub static VAGUE: [Row; 3] = [
    Row {
        cause: Cause::BrokenStream,
        wording: Cue::new(r"(in|after) json at position|is not valid json|unexpected end of json", ""),
        examples: &["Unexpected non-whitespace character after JSON at position 52"],
    },
    Row {
        cause: Cause::ServerFault,
        wording: Cue::new(
            r"(server|upstream|api|provider|backend) (error|fail)|provider returned (an )?error|try again|\bretry\b|please wait|temporar|something went wrong|error occurred",
            r"稍[后候等]|重试|再试|上游",
        ),
        examples: &[
            "Provider returned error",
            "upstream_error",
            "Something went wrong, please try again",
            "出了点问题，请稍后再试",
        ],
    },
    Row {
        cause: Cause::Rejected,
        wording: Cue::new(r"(invalid|bad|malformed) request", r"(无效|非法|错误)的?请求|请求(无效|非法|不合法)"),
        examples: &["invalid_request_error", "请求不合法"],
    },
];

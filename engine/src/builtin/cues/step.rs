//! How a clause names a step of the agent's own.

use crate::language::cue::cues;

cues! {
    /// Words before the subject, or before the verb where there is none.
    OPENER {
        en: r"^((ok|okay|so|and|but|alright|right|good|great|also|just|actually|still|instead|meanwhile) )+",
        zh: r"^(好的?|那么?|所以|因此|但是?|不过|嗯|于是|同时|另外|这次|这回|ok) ?",
        yes: ["okay so run it", "那我去看"],
        no: ["sort it"],
    }
    /// Words between the subject and the verb.
    ADVERBS {
        en: r"^ ?((now|just|also|first|then|next|still|instead|again|go ahead and|simply|[a-z]+[a-oq-z]ly) )+",
        zh: r"^(现在|这就|马上|立即|立刻|先|再|来|去|就|接着|继续|直接|重新|开始|快速|逐[个一步条]|依次|分别|同时|一起|批量|手动|实际|真正|仔细|全面|彻底|进一步|深入|简单|[帮给为替][你您])+",
        yes: ["quickly check", "先帮你查"],
        no: ["apply it"],
    }
    /// "I" in the middle of a clause, where it mostly describes a noun or is reported.
    EMBEDDED {
        en: r"\w (i'll|i will|i'm|i am|i (need|have|want) to|i should|i must) |(\b(will|would|might|may|could|should|to|not)|'t|'ll) (let|allow) me ",
        yes: ["a rule i need to learn", "i said i'll fix it", "that will let me rest"],
        no: ["i'll fix it"],
    }
    /// What leads on to a new clause there, with no comma.
    LEADS_ON {
        en: r"\b(so|and|but|then|now|next|first|instead|meanwhile|think|guess|means|like|maybe|time|this|that's why|here|there|actually|finally|up) i\b|^which i\b|^let me ",
        yes: ["it is stale so i'll rebuild it"],
        no: ["the code i'll write"],
    }
    /// Ties a faint step to the work in hand, so that it is no reflection and no note for another day.
    CARRIES_ON {
        en: r"\b(then|next|continu(e|ing)|start(ing)?|begin(ning)?|proceed(ing)?|working on|mov\w+ (on|to)|on ?to|on it|with me|keep\w* (on|going|at|\w+ing)|(carry|press|push|forg|plough|plow|soldier|crack)\w* (on|ahead|forward)|back to|onwards?|resuming|(right|straight) away)\b",
        zh: r"继续|接着|接下来|下面|^开始|, 下一步|进入|一并|现在就|我会?[先再]",
        yes: ["then finishing the rest", "我接着算"],
        no: ["building trust takes time"],
    }
    /// A step that is only to go on with the work, whatever that is.
    KEEPS_ON {
        en: r"^((i'll|i will|i'm going to|i'm|i am) (just |now )?(keep(ing)? (on )?(going|working|at it|plugging|pushing|chipping|grinding)|(carry|press|push|forg|plough|plow|soldier|crack)(e|ing)? (on|ahead|forward)|get(ting)? back to (work|it|the))
            |(carry|press|push|forg|plough|plow|soldier|crack)ing (on|ahead|forward)($| with| to| now)|(getting )?back to (work|it)$|getting back to the \w+$|keeping at it|onwards?$)",
        zh: r"^(我(会|将)?(继续|接着)|接着)(往下)?(做|干|弄|推进)?$",
        yes: ["i'll keep working", "pressing on with the tests", "我会接着干"],
        no: ["it keeps going", "pressing on the icon opens it"],
    }
    INVITES {
        en: r"\blet's (move on|continue|go on|look at|discuss|see (if|whether))",
        zh: r"我们(继续|接着|来看)",
        yes: ["let's move on", "我们继续"],
        no: ["let's fix it"],
    }
    /// The agent's own work, promised for the hours when the user is away.
    NIGHT_WORK {
        en: r"\b(i'll|i will|i'm going to) (keep (going|working|at)|continue|carry on|press on|work|finish|do|get|have|handle|tackle|take care of|go through)\b[^,]*\b(overnight|tonight|(through|during) the night|all night|by (the )?morning|while you('re| are)? ?(sleep|asleep|rest|away|out|gone))",
        zh: r"(我会?(今晚|今夜|夜里|通宵|连夜|趁[你您])|(今晚|今夜|夜里|[你您]睡[^,]{0,4},? ?)我)[^,不]*(继续|接着|[做干弄改写]完)",
        yes: ["i'll keep working overnight", "我今晚会继续做"],
        no: ["it will continue overnight", "我今晚不继续了"],
    }
    LET_ME {
        en: r"\b(let me|lemme|allow me to) ",
        zh: r"^(现在|接下来|下面|首先|然后|最后|先|再|请)*(让我们?|容我|待我)",
        yes: ["now let me look", "现在让我看看"],
        no: ["it lets me look", "这让我想起"],
    }
    /// "I", and a word that puts the step at this moment.
    I_AM_ABOUT_TO {
        en: r"\b(i'm|i am) (now |just )?(going to|gonna|about to|off to) |\b(now|next|first),? (i'll|i will|i need to|i should|we need to)
            \b|\bi('ll| will) now |^time to |\bnow let's |^(next|first),? let's |^now to ",
        zh: r"^(现在|接下来|下面|首先)(我们?(会|将|要)?|来)|(^(然后|接着|最后)?|剩[下余].*|这[个些块].{0,6})我们?(现在|这就|马上|立即|立刻|即刻|先|再|来|去|接着|继续|直接|重新|开始|赶紧|快速|顺手|顺便|换.*|一口气|一次性|逐[个一])
            |^[^你您我]{1,8}我来|^我(看看|查查|找找|试试|[看瞄]一眼|[看查搜找读跑试测改修]一?下|(检查|确认|验证|核对|排查|搜索|测试|分析|整理)一?下)",
        yes: ["i'm going to retry", "next i'll test it", "我这就去改", "目录我来建"],
        no: ["i was going to retry", "我改了"],
    }
    /// "I", and a future that may be near or far.
    I_WILL {
        en: r"\b(i'll|i will|i shall|i (still |also |just |first )?(need|have|want) to|i should|i must|let's|let us) |^will |^(need|going) to
            \b|\bmy next (step|move) is to ",
        zh: r"^(然后|接着|最后|之后|随后|下一步)?我(们)?(还|也|就)?(接下来|下一步)?(会|将|要|得|需要|准备|打算|应该|必须|就)|^(下一步|然后|接着)我
            |^我([帮给替为][你您]|[把从用改换]).*(一下|一遍|[再先试]|起$|吧$|看看)|^我把.*(掉|[过上下进][去来])$|^我[补加改删换](上|掉|回来)$",
        yes: ["so i'll patch those", "我会先改接口", "我帮你查一下"],
        no: ["it will patch those", "它会先改接口"],
    }
    /// Opens a step that has no subject, and so may be the user's.
    NOW_THEN {
        en: r"^now ",
        zh: r"^(现在还?需要|现在|接下来|下面|下一步[是要]?|逐[个一条]|一并|直接动手|准备|[换改]用[^,]*再|接着|首先|然后|最后|先|再|还?需要先|还?得先?|重新|就直接|换一?[个种][^ ]{2})+",
        yes: ["now run the tests", "接下来跑测试"],
        no: ["run the tests now"],
    }
    /// A step with no subject, known by its end.
    UP_NEXT {
        en: r"^(the [^ ]+( [^ ]+)?|[^ ]+) next$",
        zh: r"^还?(得|要|需要)先.一下|^来(看|验证|测试|检查|确认)|^(校验|核实|对比|更新|修改|补充|调整)一下|^(先|再|还?需要)?(看看|查查|找找|(看|查|搜|找|读|跑|试|测|改|修|检查|确认|验证|核对|排查|搜索|测试|分析|整理)一?下)",
        yes: ["the footer next", "看看日志"],
        no: ["the next footer", "看了日志"],
    }
    /// No subject either, but nobody says these to the user.
    SETTING_OFF {
        en: r"^(now )?(on to (step|those|that|`|the)|onto|moving (on|to)|next up( is)?|time for the)( |$)|^(i'm )?(on it|will do|right away|getting started|leave it (with|to) me|here goes|diving in)\b
            |^(now (for )?|next )the [^ ]+( [^ ]*[^s ])?$|\b(coming (right )?up)$",
        zh: r"^(现在|接下来|下面)?(马上|这就|立即|立刻|即刻|继续|开始|着手)|^我?从第一.开始$|^直接动手$|^(开工|开干|开搞|动手|走起)|^(交给我|包在我身上)[吧了啦]?$|^.{1,4}(这就|立刻|马上)去|^(现在|接下来|下面)轮到[^你您]*$|^(现在|接下来|下面)?进入",
        yes: ["on to the parser", "on it", "马上处理"],
        no: ["it depends on it", "可以继续"],
    }
    /// What follows "let me" or "I'll" without being work.
    NO_WORK {
        en: r"^((have|need) to )?(know|be|not|never|wait|leave|stop|stay|hold|pause|keep (an eye|you|it|that|this|them|watch|monitor)|remember|admit|say|note|flag|mention|point out|add (that (\w+ ){1,2}(is|are|has|was)|(one|a) (\w+ )?(caveat|thought|point|warning)$)|stress|warn|assume
            |clarify|explain|summari[sz]e|sum (it |that )?up|wrap up|close with|hear|have any|get out of|get it right|recap|walk you|break (it|this|that) down|rephrase|put it|correct (my|myself|that$|what)|show (you|the)|do it$|skip|defer|hope|take a (break|rest)|celebrate|see (how it (goes|behaves|holds|does)|what happens|you)
            |call (it|that|you)|take (that|it|this) as|do (my|better)|get (back|there)|give you|let you|update you|check (back|in|with)|make (it|this|them|that) (count|worth\w*|work)
            |go (with|for)|start \w+ing you|make sure|try( not| my| to be|$)|take the (compliment|blame|hint|credit)|see myself|use (that|this|it|these|\w+( [ap]m)?( for [^,]*)?$)|pick (\w+ )?up|start there|talk|chat|discuss|continue ((this|the|our) (conversation|discussion|chat)|chatting|talking)|go$)\b",
        zh: r"^(的|知道|能|可以|一起|不|没|别|等|停|保留|保持|留|记[住得下着]|注意|盯|守|关注|观察|监控|陪|说|讲|解释|总结|回答|澄清|给(个|出)?结论|强调|提醒|重申|补充(一[点句]|说明)|用着|使用吧|一个|更多|承认|觉得|认为|理解|明白|是|负责|担任|在这|一直|尽|休息|歇|睡|下线|撤[了啦]?$|加油|努力|享受|期待|好好|按[你您]说)
            |[留放]着$|都(可以|行)$|也(是|没用|不行)",
        yes: ["know if it helps", "keep that in mind", "记住这一点"],
        no: ["keep digging", "查一下"],
    }
    /// Waiting and stopping are work too, when more follows.
    LEADS_TO_WORK {
        en: r"^(wait|stop|skip|pause)\b.* (and|then) |^keep (dig|look|go|try|work)",
        zh: r"^(先|再)?(等.*[再后]|停[止掉])",
        yes: ["wait a second and retry", "停掉旧进程"],
        no: ["wait for you"],
    }
    /// An English verb that no list holds, known by its object.
    VERB_AND_OBJECT {
        en: r"^[a-z-]+( up| out)? (the|an?|it|them|all|this|that|these|those|each|`|[^ ]*[./_][^ ]*)( |$)",
        yes: ["smooth out the curve"],
        no: ["search ignores case"],
    }
    /// A Chinese verb has no tense of its own: these make it past.
    PAST {
        zh: r"已[^有]|刚才|刚刚|之前[^的]|[^为除]了($|[^解])|[^通跳绕超不经]过($|[的,])|的是|完毕$|[完好]啦",
        yes: ["我先检查了配置"],
        no: ["我先了解配置"],
    }
    /// Where the topic of a look begins, which may well be past.
    LOOKS_AT {
        zh: r"看看|查查|一下[^了]|让它|是否|有没有|为什么",
        yes: ["先看看装了什么"],
        no: ["我看了"],
    }
    /// Makes a clause with no subject a statement.
    STATE {
        en: r"\b(is|are|was|were|has|have|will|would|should|can|works?|pass(es)?|succeeds?|returns?|shows?)\b",
        zh: r"正常|通过$|成功$|失败$|完成$|就绪|生效|可用|可以|应该|^现在(统一|使?用|采用|调用)|不用|无需|更[^新改换]|逻辑|不再|不会|[^机]会|[^功性技智]能[^力]|[^不否还]是[^否不]|都|只|[^所没]有[^没]|时$|后$|的$|一致$|[^检审]查到|消失|不见|[^然最随稍之前]后[^台端面缀续的再]",
        yes: ["now build works", "现在测试全部通过"],
        no: ["now build it", "现在跑测试"],
    }
    /// Makes a whole sentence an account of how something works, went or should be done.
    ACCOUNT {
        en: r"^(the )?(flow|order|logic|recommendation|conclusion|verdict|tip|next steps?)( is)?( now)?, ",
        zh: r"(逻辑|流程|顺序|做法|行为|规则|原理|过程|机制|用法|方法|办法|结论|建议|策略|效果)(就?是|[改变][成为]了?|如下)?, |(^|, )(它|[这该]个?(函数|脚本|方法|接口|命令|程序)|这段代码)会?(首)?先
            |^现在([^,我]*[^机])?会|, (没有?动|没有改|未改)|, (然后|接着|随后|最后|又)[^,再就]*[^为除完好]了[^解再就]",
        yes: ["the flow is now, parse, then store", "现在的流程是, 先校验, 再写库", "我先定位, 然后调整了顺序"],
        no: ["我先校验, 再写库"],
    }
    /// A last clause that says what the steps before it led to.
    OUTCOME {
        zh: r", [^,看确保验检直争让等把再然并]([^,]*(通过|成功|完成|正常|会更|样就)[^,]*|[^,就该]*了)$|(已[^,]*|[好完]了), (现在)?先[^,]*, 再",
        yes: ["重新构建, 全部通过"],
        no: ["重新构建, 确认全部通过"],
    }
    /// Steps that only somebody at the screen takes.
    USERS_STEP {
        en: r"\b(you|yours?|terminal|refresh|reload|click|tap|press|visit|browser|try (it|again)|go to (bed|sleep)|enjoy|log in|sign (in|up))\b|\b((re-?)?run|try) `",
        zh: r"[^给帮为替诉知][你您]|^[你您]|刷新|点击|点一下|浏览器|手机|屏幕|弹窗|试试|试一下|体验|(重新|先|再|去)登录|登录(一下|后|$)|扫码|重新上传|重启一?下|看看?效果|吧$|` ?看看?$|提醒|补充一[点句]|不够|用着",
        yes: ["now refresh the page", "现在刷新页面"],
        no: ["now update the tests", "现在帮你改"],
    }
    /// Comes before the verb of work under way.
    I_AM {
        en: r"\b(i'm|i am) ",
        zh: r"^(我们?|我这边|目前|现在|当前|此刻)*(正在|正|还在|在)(努力|全力|[帮为给][你您])?",
        yes: ["so i'm checking it", "正在导入"],
        no: ["it is checking", "服务正在运行"],
    }
    /// What is under way is a state of affairs, or only describes a noun.
    NOT_AN_ACT {
        en: r"^(getting|seeing|leaving|keeping|stopping|pausing|holding|waiting|signing|logging off|calling it|using|going( with| forward| to|$)|calling (this|that)|closing (this|it) out|wrapping up|marking (this|it)|giving|doing (well|fine|great|good)|trying to be|running (on|as)
            |looking (forward|good|great)|working (tree|dir\w+|copy)|taking (it|that)|checking (back|in)|making progress|continuing (\w+ )?(conversation|discussion|dialogue|chat|run|monitor|watch))\b",
        zh: r"行的|着|阶段|期间|状态$|改变|成为|影响|推动|发展|重塑|增长|普及",
        yes: ["looking forward to it", "运行的进程"],
        no: ["looking at the log", "重建索引"],
    }
    /// Makes an -ing form a subject or an adjective.
    PREDICATE {
        en: r"\b(is|isn't|are|was|were|has|had|will|would|won't|should|can|could|may|might|must|does|doesn't|did|didn't|means|makes|made|brought|led|left|kept|got|found|broke|gives|gave|takes|took
            |requires|needs|causes|works|fails|helps|keeps|lets|avoids|shows|returns|cuts?|looks|seems|complete|done|no longer|not \w+ed
            |succeeded|failed|finished|passed|completed|worked|fine|as expected|correctly|successfully)\b| [a-z]{2,}[^s ](s|ed) (the|an?|it|its|your|all|every|no)\b|^\w+ (\w+ed|clean|ok|green|passes|passing)$",
        yes: ["caching cut the time", "setting it to 0 disables the cache"],
        no: ["setting it to 0"],
    }
    /// Where a clause's own words end and those of a subordinate one begin.
    SUBORDINATOR {
        en: r" (that|which|what|whether|if|why|how|where|so|to (see|confirm|verify|make sure)) ",
        yes: ["checking whether it is up"],
        no: ["checking the port"],
    }
    /// What may follow an -ing form that is a step, and no participle.
    GOES_ON {
        en: r"^(then|and|\w+ing|one (sec|moment)|hang|bear|just|give me|back in|almost|about)",
        yes: ["one moment"],
        no: ["it exits early"],
    }
    /// Puts a step at this very moment, as the words of a plan never do.
    AT_ONCE {
        en: r"\b(let me|lemme|i('ll| will) now )|(^|, |i'm )on it$|(^|, )now\b|[^r] (now|next)($|, | and )",
        zh: r"让我|这就|马上|立即|立刻|现在|(^|, )我来",
        yes: ["fixing it now", "我这就改"],
        no: ["that is all for now", "我会改"],
    }
    /// A clause that goes to look at something. Its other words are the topic, and hand nothing over.
    INQUIRY {
        en: r"^((so|now|first|but) )*(let me (\w+ )?(check|see|look|verify|find|search|read|explore)\b|i (want|need) to (see|check|know|find out) (if|whether|why|what)
            |i'll (\w+ )?((check|see|verify) (if|whether)|explore|investigate|inspect|look (at|through|into)|start by (explor|read|look|examin)))",
        zh: r"^(现在|首先)?(让我|我来|我去|我先|我需要先|我这就|我现在)(先|来|去|再|[帮给为][你您])*(查|看|检查|搜|验证|了解|读|找)",
        yes: ["let me check if you have docker", "我来查一下明天的天气"],
        no: ["let me know if you have docker"],
    }
    /// Says only what the step before it is for, or what follows it.
    AFTERTHOUGHT {
        en: r"^((this|that|it) (will|should|way|ought|may|might)|that'll|it'll|then|after that|afterwards|should|if (it|that|this|they)|otherwise)\b",
        zh: r"^(这样|这能|这会|这将|然后|之后|随后|接着|预计|大概|大约|需要 ?\d|我会|如果(还是|仍然|不行|失败))",
        yes: ["that should remove the scan", "if it fails, i'll look again", "这样就不会超时"],
        no: ["the scan is gone"],
    }
    /// Qualifies the step before it, and tells of no result.
    CAVEAT {
        en: r"^((just |please |do )?(note|(keep|bear) in mind|be (aware|warned))|(\w+ ){0,3}(caveat|warning|caution|heads.up|thing to \w+)|fyi|that said|the (risk|catch))\b|\b(may|might|could) (take|need|fail|break|be slow)",
        zh: r"^(请|需要|值得|要)?(注意|留意|说明|提醒)|^(友情)?提示|^风险|可能(会|要|需要|比较)",
        yes: ["note that it is slow", "注意, 大表上很慢"],
        no: ["the notes are saved", "已经注意到了"],
    }
    /// Introduces a list of the agent's own steps.
    OWN_PLAN {
        en: r"\b(i'll|i will|i'm going to|i need to|let me)( now)?( do (this|the following)| proceed as follows)?$|\b(what|how) i('ll| will|'m going to) \w+( \w+)?$|^(here's )?(my|the) plan( is)?$|^plan$",
        zh: r"(我们?(现在|接下来)?(会|将|要|来|需要|打算|准备)|让我)(先|依次|立即|马上)?(做|执行|进行)?$|我[^,]*(按|分)(以下|如下|下面|这?[几两三四五])|^(我的|执行)?(计划|步骤)(如下|是)?$",
        yes: ["here's what i'll do", "我会按以下步骤处理"],
        no: ["here's what i did"],
    }
    /// A step that changes files, so that a list or code after it is still to be applied.
    EDITS {
        en: r"\b(me|i'll|to) (now |also )?(fix|update|add|implement|modify|replace|rewrite|apply|run|stage|commit|save|create|remove|make the)\b",
        zh: r"(我|来|先)(修复|修改|修正|实现|添加|更新|替换|重写|执行|运行|创建|提交)",
        yes: ["now let me fix these", "我来修改这两处"],
        no: ["let me show these"],
    }
}

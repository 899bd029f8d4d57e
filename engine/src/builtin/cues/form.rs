//! Text that is not a whole reply: cut off, reasoning, or somebody else's words.

use crate::language::cue::cues;

cues! {
    /// Words that no sentence ends on.
    DANGLING {
        en: r"\b(the|an|and|or|but|because|whose|than|into|its|their|my|our|your|if|unless|whether|although|while|which|when|such as|e\.g|via|i|i'll|i'm|we'll|let me|let's
            |(need|needs|going|have|has|want|back|due|order|is|me|try|trying) to|(is|was|means|so|shows) that|(problem|issue|cause|reason|fix|it|this|there|that) (is|was)|(is|in|with|to|of|for|as) a|[a-z]+s (of|from|with))$",
        zh: r"(因为|由于|但是|而且|并且|以及|或者|然后|所以|如果|虽然|其实是|原因是|问题是|的是|而是|就是|在于|导致|无法|例如|比如|包括|通过把|需要把|[^一]把|[^温饱缓总柔]和|[^参]与|被|从|[^现存实所正内潜自健好]在|让我([为帮给][你您])?|我来|我先|我会|我将|[^同每另哪这那任]一个|这个|并|而|但|需?要把[^,]*的|, (如果|虽然)[^,你您话需]*)$",
        yes: ["it misses because the", "原因是"],
        no: ["it misses the cache", "不是同一个"],
    }
    /// The same words, where they do end one.
    ELLIPTICAL {
        en: r"\b(as|what|where|how|why|way|who) (it|this|that) (is|was)$|\b((if|should|unless|when) you|not|\w+n't|no) [^,]*\bto$
            |\bto \w+ (into|with|from)$|\b(who|can|could) [^,]* (back to|with|into)$",
        zh: r"是这个$|我也?在$|如果[^,]*就[^,]+$",
        yes: ["i left it as it is", "i'm not going to", "a good topic to dig into", "用的是这个"],
        no: ["the problem is"],
    }
    /// The title of a numbered step.
    STEP_TITLE {
        en: r"^(step|fix|phase|task) #?\d+, .",
        zh: r"^((步骤|阶段) ?[0-9一二三四五六七八九]+|第 ?[0-9一二三四五六七八九]+ ?步), .",
        yes: ["step 2, open the port", "步骤 2, 拉取代码"],
        no: ["step 2 is open"],
    }
    /// Opens as reasoning does: of the user as a third person, or to nobody.
    OPENS_AS_THOUGHT {
        en: r"^((ok|okay|so|hmm|alright|now|wait),? )*(the )?user('s (request|message|question)| (just |also |now |is |has )?(want|ask|said|say|request|told|sent|mention|seem|would like|need|confirm|report|provid))
            |^(we need to|thinking|thought)\b",
        zh: r"^((好的?|嗯|所以|现在|看来), ?|看来)?用户(现在|又|还|只|是|刚才?|明确)?(想|希望|要[求我把]|让我|在问|问|询问|说|提到|不想|发来|发了|需要我|的意思|的需求|给了|同意|确认了|选了|催)|^我们需要",
        yes: ["the user wants it fixed", "用户想让构建通过"],
        no: ["the user table is empty", "用户表是空的"],
    }
    /// The same, anywhere in a message. Software has users too, so only the words of a conversation count.
    THINKS_ALOUD {
        en: r"\b(the user (said|asked|wants me|wants it|didn't (mention|say|ask)|is asking me)|user prefers|(respond|reply|answer|tell|report)\w* (to )?(the )?user)\b|^(wait|but wait), ",
        zh: r"(回答|回复|告诉)用户|跟用户说|用户((之前|刚才)?说|想要的是|问的|让我|要我|的意思)|^(等等|不对), ",
        yes: ["then reply to the user", "先读再回复用户"],
        no: ["it logs the user out"],
    }
    /// Reasoning that ends on what to do, and not on an answer.
    RESOLVES {
        en: r"\b(should|need to|needs to|must|let me|let's|i'll|i will|first|next|do that)\b",
        zh: r"应该|需要|得先|(^|, )[先就]|让我|我[来先要得会将]",
        yes: ["i should read the log", "应该先看日志"],
        no: ["the log is empty"],
    }
    /// Introduces words that are not the agent's. It sees the text as written.
    QUOTES {
        en: r"\b(says|reads|shows|displays|prints|last line is):\s*[^,.:]+[.:…]*$|\bnow (reads|says) [^a].*:$|\b(said|wrote|replied|words|quote|verbatim|You|Me):[^:]+$",
        zh: r"(显示|提示语?|写着|文案|一行|结尾|[^你您我来再以]说)的?[是为道]?[:：]\s*[^，。：]+[。.]*$|(可以这?样?说|原话|原文)是?[:：][^：]+$",
        yes: ["The banner reads: Saving...", "弹窗显示：正在保存"],
        no: ["Saving the banner..."],
    }
    /// Takes the job on, so that what follows is not the text that was asked for.
    ACKNOWLEDGES {
        en: r"^(sure|ok|okay|acknowledged|yes|yep|yeah|alright|right|great|perfect|good|of course|absolutely|certainly|understood|got it|on it|will do|happy to|no problem|you got it|you're (\w+ )?right|sorry|i apologi[sz]e)\b",
        zh: r"^(好|行|收到|明白|没问题|可以|嗯|是的|抱歉|对不起|[你您]说得对)",
        yes: ["sure, i'll do it", "收到"],
        no: ["dear sam"],
    }
    /// Too faint for a verdict, but at the end of a message of any length it keeps the screen from skipping the model.
    LOOKS_AHEAD {
        en: r"\b(i'll|i will|i shall|and will|ought to|i need to|be long|before long|on (the|its) way|to follow|(is|are) being|right now|eta|a (moment|tick|bit|sec)|moments|one more|that leaves)\b|^(need|\w+ing) ",
        zh: r"我[来去先再照把得要]|(^|, )(再[^也]|先|得|需要|应[该当])|开始|[着下]手|开工|(瞧瞧|看看|试试|一遍|一次|一下)$|正在|随后|很快|届时|轮到|后再|预计|这就|马上|稍后|[分秒]钟(后|就|出|左右)|会儿|[跑弄做]完|直接[改动做]",
        yes: ["the rest is being copied", "跑完我贴上来"],
        no: ["the rest is copied", "已经贴上了"],
    }
}
